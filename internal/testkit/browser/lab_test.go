//go:build integration

package browser

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"oneorder/internal/app"
	"oneorder/internal/testkit/shoptest"
)

func TestATimelineCanBeSteppedThroughAndShared(t *testing.T) {
	_, b := start(t, shoptest.WithLab(t))
	b.open(lostResponse)
	b.click("[data-step='1']")
	b.do(chromedp.KeyEvent(kb.ArrowRight + kb.ArrowRight + kb.ArrowRight))

	other := newTab(t, b.eval[string]("location.href"))
	other.open("")
	other.atStep(4)
	assert.Equal(t, 4, other.eval[int]("document.querySelectorAll('.timeline li:not([hidden])').length"))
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
