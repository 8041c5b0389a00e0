//go:build integration

package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"oneorder/internal/testkit/shoptest"
)

func (b tab) gridIsFull() {
	b.t.Helper()
	b.until("document.querySelector('.grid') && !document.querySelector('[data-run]')")
}

func TestAPredictionWithoutJavaScript(t *testing.T) {
	t.Parallel()
	_, b := start(t, shoptest.WithLab(t))
	b.withoutJavaScript()
	b.open("/")
	b.click(".invite a")
	b.click(".opening .button")
	b.click("[value=confusing]")
	b.click(".lesson button")
	assert.Contains(t, b.text(".guess"), "not shown it")
	assert.Contains(t, b.text(".real"), "2 orders")
	b.click(".real a")
	b.see(".timeline")
}

func TestTheGridOutlastsARestartAndKeepsItsNamesInView(t *testing.T) {
	shop, b := start(t, shoptest.WithLab(t))
	shop.OnRequest.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		switch {
		case strings.HasPrefix(r.URL.Path, "/lab/cells/none/"):
			panic(http.ErrAbortHandler) // the shop has stopped
		case strings.HasPrefix(r.URL.Path, "/lab/cells/"), r.URL.Path == "/lab/conclusion":
			http.Error(w, "the gateway's page", http.StatusBadGateway)
		default:
			next.ServeHTTP(w, r)
		}
	})
	b.do(chromedp.EmulateViewport(1366, 625))
	b.open("/lab/grid")
	b.see("#unanswered")
	assert.NotRegexp(t, "Running…|Working out|gateway's page", b.text("main"))

	shop.OnRequest.Clear()
	b.gridIsFull()
	b.until("document.getElementById('unanswered').hidden")
	assert.Equal(t, "18", b.text("th[data-scheme=unique-replay] b"))
	assert.Equal(t, "3", b.text("tfoot [data-scheme=unique-replay] [data-verdict=duplicate]"))
	assert.Contains(t, b.text(".conclusion ul"), "18 of 21 ok")
	assert.True(t, b.inView(".conclusion h2, [href='/lab/runs/layered/burst']"), "the conclusion and the first group of rows, without scrolling")

	const lastCell = "[href='/lab/runs/layered/hash-collision']"
	b.aim(lastCell)
	assert.True(t, b.inView(".grid thead th"), "every column's name, on a laptop")
	b.do(chromedp.EmulateViewport(320, 640))
	b.aim(lastCell)
	b.scrollTo("document.querySelector('.grid-frame')", "start")
	assert.True(t, b.inView("th[data-scheme=layered] a, tr:has("+lastCell+") th, "+lastCell), "a cell with both its names, on a phone")
}
