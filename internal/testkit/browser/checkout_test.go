//go:build integration

package browser

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"oneorder/internal/app"
	"oneorder/internal/checkout"
)

func TestClickEnterAndRequestSubmitDuringASlowRequestSendOnePOST(t *testing.T) {
	shop, b := start(t)
	b.fill("mug")
	gate := shop.HoldSave()
	b.click(placeButton)
	gate.Wait()
	assert.True(t, b.grey())
	assert.Equal(t, "Placing your order…", b.text(".progress span"))

	b.click(placeButton)
	b.click("#name")
	b.typeKeys(enterKey)
	b.run("checkout().requestSubmit()")
	gate.Open()
	b.see("[data-news=placed]")
	assert.EqualValues(t, 1, shop.Posts.Load())
}

func TestTheButtonStaysGreyUntilTheNextPageShows(t *testing.T) {
	shop, b := start(t)
	b.fill("mug")
	gate, reported := shop.NewGate(), make(chan string, 1)
	shop.OnRequest.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasPrefix(r.URL.Path, "/orders/") {
			gate.Pass()
		} else if r.URL.Path == "/report" {
			reported <- r.URL.RawQuery
		}
		next.ServeHTTP(w, r)
	})
	// DevTools cannot ask a page that is navigating, so the page tries again and reports by itself.
	b.run(`addEventListener("htmx:finally:request", () => setTimeout(() => {
		const button = document.querySelector(%q);
		button.click();
		checkout().requestSubmit();
		setTimeout(() => fetch("/report?grey=" + button.disabled));
	}), {once: true})`, placeButton)
	b.click(placeButton)
	gate.Wait()
	assert.Equal(t, "grey=true", <-reported)
	gate.Open()
	b.see("[data-news=placed]")
	assert.EqualValues(t, 1, shop.Posts.Load())
}

func TestEveryKindOfReplyShowsAMessageAndKeepsTheForm(t *testing.T) {
	shop, b := start(t)
	b.fill("mug")
	id := b.eval[string]("checkout().request_id.value")
	survived := func(selector, words string, notices int) {
		t.Helper()
		assert.Contains(t, b.text(selector), words)
		b.assertFocusOn(selector)
		assert.Equal(t, notices, b.count(".notice"))
		assert.Equal(t, id+"23 High St, Flat 1a", b.eval[string]("checkout().request_id.value + checkout().address.value"))
	}

	b.set("#phone", "123")
	b.click(placeButton)
	survived(".notice.bad", "phone number", 1)
	b.set("#phone", "07700 900123")

	shop.SetStock("mug", 0)
	b.click(placeButton)
	survived("[data-outcome=sold-out] .notice[autofocus]", "sold out", 1)
	shop.SetStock("mug", 1)

	b.set("#note", strings.Repeat("a", 70_000))
	b.click(placeButton)
	survived("#trouble .notice", "64 KiB", 2) // The shop did nothing, so the older notice is still true.
	b.set("#note", "")

	onNextPost(shop, loseRequest)
	b.click(placeButton)
	survived("#unconfirmed", "safe to try again", 1)

	b.run(`checkout().setAttribute("hx-config", "timeout:200")`)
	onNextPost(shop, func(_ http.ResponseWriter, r *http.Request, next http.Handler) { // it commits, and never answers
		next.ServeHTTP(httptest.NewRecorder(), r)
		<-r.Context().Done()
	})
	b.click(placeButton)
	survived("#unconfirmed", "could not confirm", 1)

	b.run(`checkout().removeAttribute("hx-config")`)
	b.click(placeButton)
	b.see("[data-news=replayed]")
	assert.Equal(t, 1, shop.Orders())
}

func TestWithNoServerAtAllThePageSaysThatItCannotConfirm(t *testing.T) {
	shop, b := start(t)
	b.fill("mug")
	shop.Server.Close()
	b.click(placeButton)
	b.assertFocusOn("#unconfirmed")
}

func TestBackAfterAnOrderLeadsToItAndNotToADeadButton(t *testing.T) {
	shop, b := start(t)
	b.order("mug")
	b.back()
	assert.Contains(t, b.text(".empty"), "See your latest order")
	assert.EqualValues(t, 1, shop.Posts.Load())
}

func TestChromiumsOwnResendAfterACutConnectionGetsTheOrder(t *testing.T) {
	shop, b := start(t)
	b.fill("mug")
	onNextPost(shop, func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	})
	b.click(placeButton)
	b.see("[data-news=replayed]")
	assert.EqualValues(t, 2, shop.Posts.Load())
	assert.Equal(t, 1, shop.Orders())
}

func TestTwoClicksWithNoJavaScriptEndOnTheOrder(t *testing.T) {
	shop, b := start(t)
	b.withoutJavaScript()
	b.fill("mug")
	gate := shop.HoldSave()
	shop.OnSleep.Set(func(d time.Duration) { gate.Open(); time.Sleep(d) }) // the second has arrived, and waits
	at := b.aim(placeButton)
	b.tap(at)
	gate.Wait()
	b.tap(at)
	b.see("[data-news=replayed]")
	assert.EqualValues(t, 2, shop.Posts.Load())
	assert.Equal(t, 1, shop.Orders())
}

func TestUnderButtonASecondClickIsStoppedButBackAndReloadOrderAgain(t *testing.T) {
	shop, b := start(t, func(s *app.Settings) { s.Scheme = checkout.SchemeNamed("button") })
	b.fill("mug")
	gate := shop.HoldSave()
	at := b.aim(placeButton)
	b.tap(at)
	gate.Wait()
	b.tap(at)
	gate.Open()
	b.see("[data-news=placed]")
	assert.Equal(t, 1, shop.Orders())

	b.do(chromedp.Reload())
	assert.Equal(t, 2, shop.Orders())
	b.back()
	b.click(placeButton)
	b.see("[data-news=placed]")
	assert.Equal(t, 3, shop.Orders())
}

func TestUnderNoneADoubleClickOrdersTwice(t *testing.T) {
	shop, b := start(t, func(s *app.Settings) { s.Scheme = checkout.SchemeNamed("none") })
	b.fill("mug")
	b.tapTwiceBeforeAReply(shop, placeButton)
	assert.Equal(t, 2, shop.Orders())
}

func TestBackAfterCancellingShowsTheOrderAsCancelled(t *testing.T) {
	_, b := start(t)
	b.order("mug")
	b.press(cancelLink)
	b.press(cancelButton)
	b.back()
	b.see(".title .badge.cancelled")
}
