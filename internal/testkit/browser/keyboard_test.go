//go:build integration

package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASecondOrHeldEnterConsentsToNothing(t *testing.T) {
	for outcome, prepare := range map[string]func(scene){
		"ask": scene.beforeQuestion, "changed": scene.beforeNewPrice, "edited": scene.beforeCorrection, "sold-out": scene.beforeShortage,
	} {
		for name, focus := range map[string]string{"field": "#phone", "button": placeButton} {
			t.Run(outcome+"/"+name, func(t *testing.T) {
				withAndWithoutScript(t, func(s scene) {
					prepare(s)
					orders, posts := rows(s.shop, statuses), s.shop.Posts.Load()
					s.run("%s[0].focus()", shown(focus))
					s.answered(func() { s.typeKeys(enterKey) })
					s.typeKeys(enterKey)
					for range 10 {
						s.holdEnter()
					}
					s.settle()
					s.assertFocusOn("[data-outcome=" + outcome + "] .notice")
					assert.Equal(s.t, posts+1, s.shop.Posts.Load())
					assert.Equal(s.t, orders, rows(s.shop, statuses))
				})
			})
		}
	}
}

// The notice takes the focus, which is all that the test above needs. This is for when the focus is on a button anyway.
func TestShopJSIgnoresAnEarlyOrHeldEnterOnAButton(t *testing.T) {
	shop, b := start(t)
	s := scene{b, shop, []string{"mug"}}
	s.beforeQuestion()
	s.run("performance.now = () => 0")
	s.submit("ask")
	s.assertFocusOn(".notice")
	s.run("%s[0].focus(); performance.now = () => 400", shown(choice("again")))
	s.typeKeys(enterKey)
	s.run("performance.now = () => 1000")
	s.holdEnter()
	s.settle()
	assert.Equal(t, "placed", rows(shop, statuses))

	s.answered(func() { s.typeKeys(enterKey) })
	assert.Equal(t, "placed placed", rows(shop, statuses))
}

func TestEnterInAFieldDoesNotAnswerTheQuestionButEnterOnAButtonDoes(t *testing.T) {
	withAndWithoutScript(t, func(s scene) {
		s.atQuestion()
		s.click("#phone")
		s.enterAfterReading()
		s.assertFocusOn("[data-outcome=ask] .notice")
		assert.Equal(s.t, "placed", rows(s.shop, statuses))

		s.typeKeys(tabKey + tabKey) // The first stop is the link to the earlier order.
		s.enterAfterReading()
		assert.Equal(s.t, "placed placed", rows(s.shop, statuses))
	})
}

// enterAfterReading waits out the moment in which shop.js takes no Enter, and then for the answer.
func (b tab) enterAfterReading() {
	b.t.Helper()
	b.until("performance.now() > %f", b.eval[float64]("performance.now()")+700)
	b.answered(func() { b.typeKeys(enterKey) })
}
