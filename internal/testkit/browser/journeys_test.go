//go:build integration

package browser

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/testkit/shoptest"
)

// journeys are the checkout's main cases. They use only what both browsers can do.
var journeys = map[string]func(scene){
	"an order by keyboard": func(s scene) {
		s.atCheckout()
		s.click("#postcode")
		s.typeKeys("OX1 4AA" + enterKey)
		s.see("[data-news=placed]")
		assert.Equal(s.t, "OX1 4AA", rows(s.shop, "SELECT postcode FROM orders"))
	},
	"a double click on a slow order": func(s scene) {
		s.atCheckout()
		gate, at := s.shop.HoldSave(), s.aim(placeButton)
		s.tap(at)
		gate.Wait()
		s.tap(at)
		assert.True(s.t, s.grey())
		gate.Open()
		s.see("[data-news=placed]")
		assert.EqualValues(s.t, 1, s.shop.Posts.Load())
	},
	"a double click that meets the question": func(s scene) {
		s.stopClock()
		s.beforeQuestion()
		s.doubleTap(s.scrollTo(shown(placeButton)+"[0]", "end"), 200*time.Millisecond)
		s.age(400 * time.Millisecond)
		s.tapEveryButton()
		s.see("[data-outcome=ask]")
		assert.Equal(s.t, "placed", rows(s.shop, statuses))
	},
	"yes, a second later by the real clock": func(s scene) {
		s.atQuestion()
		s.until("document.getAnimations().every(a => a.startTime !== null)") // The question has been drawn.
		time.Sleep(time.Second)
		s.tap(s.scrollTo(shown(choice("again"))+"[0]", "center"))
		s.see("[data-news=placed]")
		assert.Equal(s.t, "placed placed", rows(s.shop, statuses))
	},
	"no, which fails at first": func(s scene) {
		s.atQuestion()
		onNextPost(s.shop, loseRequest)
		s.click(choice("keep"))
		s.see("#unconfirmed")
		s.press(".choices button")
		s.see("[data-news=kept-first]")
		assert.Equal(s.t, "placed", rows(s.shop, statuses))
		assert.Empty(s.t, rows(s.shop, cartLines))
	},
	"a lost reply and a double click on the retry": func(s scene) {
		s.stopClock()
		s.atCheckout()
		s.placeAndLoseReply()
		s.age(400 * time.Millisecond)
		s.tapEveryButton()
		s.age(time.Second)
		s.doubleTap(s.aim(placeButton), 200*time.Millisecond)
		s.see("[data-news=replayed]")
		assert.Equal(s.t, "placed", rows(s.shop, statuses))
		assert.Zero(s.t, s.count(".cart-link .count"))
	},
	"a correction after a lost reply": func(s scene) {
		s.atCheckout()
		s.placeAndLoseReply()
		s.set("#address", otherAddress)
		s.submit("edited")
		s.press(choice("replace"))
		assert.Contains(s.t, s.text("[data-page=order] .details"), otherAddress)
		assert.Equal(s.t, "cancelled placed", rows(s.shop, statuses))
	},
	"typing across Edit": func(s scene) {
		s.atCheckout()
		typed := s.typeEverything()
		s.press(editButton)
		s.press(checkOut)
		assert.Equal(s.t, typed, s.typing())
	},
	"Back and a second Add":            backAndAddAgain,
	"the next person after a sign-out": signOutAndHandOver,
}

func (s scene) placeAndLoseReply() {
	s.t.Helper()
	onNextPost(s.shop, loseReply)
	s.click(placeButton)
	s.see("#unconfirmed")
}

func runJourneys(t *testing.T, openTab func(*testing.T, string) tab) {
	for name, journey := range journeys {
		t.Run(name, func(t *testing.T) {
			shop := shoptest.Start(t)
			journey(scene{openTab(t, shop.URL), shop, []string{"mug"}})
		})
	}
}

func TestTheMainCasesInChromium(t *testing.T) {
	t.Parallel()
	runJourneys(t, newTab)
}

func TestTheMainCasesInFirefox(t *testing.T) {
	t.Parallel()
	runJourneys(t, startFirefox(t).newTab)
}
