//go:build integration && screenshots

package browser

import (
	"testing"

	"github.com/chromedp/chromedp"

	"oneorder/internal/testkit/shoptest"
)

// This is "task screenshots". It fails if a page does not reach the state that the docs show.
func TestScreenshots(t *testing.T) {
	_, b := start(t, shoptest.WithLab(t))
	keep := func(name string, height int64) {
		b.do(chromedp.EmulateViewport(1200, height))
		b.screenshot("../../../docs/images/"+name+".png", chromedp.CaptureScreenshot())
	}
	b.open("/")
	keep("shop", 660)

	b.open("/lab/lesson/lock?guess=ok")
	keep("lesson", 900)
	b.open("/lab/grid")
	b.gridIsFull()
	b.do(chromedp.EmulateViewport(1366, 2000))
	b.screenshot("../../../docs/images/grid.png", chromedp.Screenshot(chromedp.CSS(".results")))
	b.do(chromedp.EmulateViewport(1200, 2000))
	b.open("/lab/runs/hash-lock/lost-response?beside=layered")
	b.screenshot("../../../docs/images/timeline.png", chromedp.Screenshot(chromedp.CSS(".timelines")))

	b.open("/lab")
	b.click(".demos form:nth-child(3) button")
	b.see("[data-caption=done]")
	b.until("document.querySelectorAll('.log tbody tr').length === 2")
	keep("by-hand", 820)

	b.open(b.eval[string]("document.querySelector('[data-fill]').dataset.base") + "/desk")
	keep("desk", 900)
}
