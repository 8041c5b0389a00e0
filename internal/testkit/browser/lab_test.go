//go:build integration

package browser

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"oneorder/internal/app"
	"oneorder/internal/testkit/shoptest"
)

const frame = "document.querySelector('iframe').contentDocument"

func (b tab) clickInFrame(selector string) {
	b.until("%s.readyState === 'complete' && %[1]s.querySelector(%q)", frame, selector)
	b.run("%s.querySelector(%q).click()", frame, selector)
}

func TestALostResponseByHand(t *testing.T) {
	shop, b := start(t, shoptest.WithLab(t))
	for scheme, orders := range map[string]int{"hash-lock": 2, "layered": 1} {
		b.open("/lab/hand")
		b.click(fmt.Sprintf("[value=%s]", scheme))
		b.click("#lose-response")
		b.see("#lose-response[aria-pressed=true]")
		b.click("[data-fill]")
		b.until("%s.querySelector('#address')?.value", frame)
		b.clickInFrame(placeButton)
		b.clickInFrame("[data-page=gateway] button, #checkout:has(#unconfirmed:not([hidden])) " + placeButton)
		b.until("%s.querySelector('[data-page=order]')", frame)

		b.until("document.querySelectorAll('.log .number').length === 2 && document.querySelector('.log .number').innerText")
		b.see(fmt.Sprintf("#orders[data-count='%d']", orders))
		b.see("#lose-response[aria-pressed=false]")
	}
	assert.Zero(t, shop.Orders())
}

func TestEachDemonstrationPlaysItself(t *testing.T) {
	for n, want := range []struct{ orders, arrivals int }{{1, 1}, {2, 2}, {1, 2}} {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			t.Parallel()
			_, b := start(t, shoptest.WithLab(t))
			b.open("/lab")
			b.click(fmt.Sprintf(".demos form:nth-child(%d) button", n+1))
			b.see("[data-caption=done]")
			b.see(fmt.Sprintf("#orders[data-count='%d']", want.orders))
			b.until("document.querySelectorAll('.log tbody tr').length === %d", want.arrivals)
		})
	}
}

func TestATimelineCanBeSteppedThroughAndShared(t *testing.T) {
	_, b := start(t, shoptest.WithLab(t))
	b.open(lostResponse)
	b.click("[data-step='1']")
	b.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight))

	other := newTab(t, eval[string](b, "location.href"))
	other.open("")
	assert.Contains(t, other.text(".current"), "SET lock:")
	assert.Equal(t, 4, eval[int](other, "document.querySelectorAll('.timeline li:not([hidden])').length"))
}

func TestFromTwoDevicesThroughTheDeskToTheShoppersPage(t *testing.T) {
	shop, phone := start(t, func(s *app.Settings) { s.ManualCheck = false })
	laptop, agent := newTab(t, shop.URL), newTab(t, shop.URL)
	phone.order("lamp")
	laptop.order("lamp")
	agent.signInAsStaff(shop)
	agent.until("document.querySelector('.queue a') || location.reload()")
	agent.click(".queue a")
	agent.click(".actions button")
	agent.click("[name=confirm]")
	agent.see(".notice.good")

	phone.do(chromedp.Reload())
	laptop.do(chromedp.Reload())
	assert.Equal(t, "Placed", phone.text(".badge"))
	assert.Equal(t, "Cancelled as a duplicate", laptop.text(".badge"))
	assert.Equal(t, 119, shop.Stock("lamp"))
}
