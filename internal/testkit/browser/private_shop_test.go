//go:build integration

package browser

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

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
