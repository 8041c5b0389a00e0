//go:build integration

package browser

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"oneorder/internal/testkit/shoptest"
)

const lostResponse = "/lab/runs/hash-lock/lost-response"

func (b tab) atStep(step int) {
	b.t.Helper()
	b.until("document.querySelector('.timeline ol').children[%d].matches('.current') && location.hash === '#step-%d'", step-1, step)
}

// inView reports whether each element that matches is on the screen, with nothing over it.
func (b tab) inView(selector string) bool {
	b.t.Helper()
	b.see(selector)
	return b.eval[bool](`%s.every(e => {
		const box = e.getBoundingClientRect();
		return [box.top + 3, box.bottom - 3].every(y => e.contains(document.elementFromPoint(box.x + box.width/2, y)));
	})`, shown(selector))
}

func TestAStepLinkPastedIntoAnOpenTabShowsItsStep(t *testing.T) {
	t.Parallel()
	_, b := start(t, shoptest.WithLab(t))
	b.open(lostResponse + "#step-2")
	b.atStep(2)
	b.run("location.hash = '#step-5'")
	b.atStep(5)
	b.run("history.back()")
	b.atStep(2)
}

func TestAnotherComparisonOrLanguageKeepsTheStep(t *testing.T) {
	t.Parallel()
	_, b := start(t, shoptest.WithLab(t))
	b.open(lostResponse + "#step-3")
	b.click("[data-step='1']")
	b.click(".pills [href*='beside=layered']")
	b.see(".timeline + .timeline")
	b.atStep(4)
	b.click("header a[lang]")
	b.see("html[lang=zh-CN] .timeline + .timeline")
	b.atStep(4)
}

func TestASharedStepIsInViewWithTheNamesOfItsColumns(t *testing.T) {
	t.Parallel()
	shop := shoptest.Start(t, shoptest.WithLab(t))
	for _, screen := range []struct {
		width, height int64
		path, which   string
	}{
		{1366, 625, lostResponse + "?beside=layered#step-12", ".timeline"},
		{1366, 625, lostResponse + "#step-12", ".timeline"},
		{320, 640, lostResponse + "?beside=layered#step-12", ".timeline:first-child"},
	} {
		b := newTab(t, shop.URL)
		b.do(chromedp.EmulateViewport(screen.width, screen.height))
		b.open(screen.path)
		b.atStep(12)
		for _, part := range []string{".current", ".lanes span", ".lanes .scheme"} {
			assert.True(t, b.inView(screen.which+" "+part), "%s at %v", part, screen)
		}
	}
}
