//go:build integration

package browser

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
	"oneorder/views"
)

func TestThePaymentLab(t *testing.T) {
	axe, err := os.ReadFile("../../../.tools/axe.min.js")
	require.NoError(t, err, "task axe fetches it")
	_, b := start(t, shoptest.WithLab(t))
	for language, width := range map[string]int64{"en": 1280, "zh-CN": 320} {
		b.do(chromedp.EmulateViewport(width, 800))
		inspect := func(name string) {
			b.age(time.Second)
			b.run("%s", axe)
			assert.Empty(t, violations(b), name)
			assert.LessOrEqual(t, b.eval[int64]("document.documentElement.scrollWidth"), width, name)
			assert.NotContains(t, b.eval[string]("document.body.textContent"), views.Missing, name)
			if *shots != "" {
				b.screenshot(filepath.Join(*shots, "payment-lab-"+language+"-"+name+".png"), chromedp.FullScreenshot(100))
			}
		}
		b.open("/lab/payments?lang=" + language)
		b.gridIsFull()
		assert.Equal(t, "17", b.text("th[data-scheme=cashier] b"))
		inspect("grid")
		b.open("/lab/runs/check-status/two-attempts?beside=cashier")
		inspect("timeline")
		b.open("/lab/schemes/check-status")
		inspect("source")

		b.open("/lab/hand")
		b.click("[name=cashier][value=trust-notices]")
		b.clickInFrame("[name=payment][value=card]")
		b.clickInFrame(placeButton)
		b.clickInFrame("[name=card][value=pay]")
		b.see("#books .is-ok")
		b.until("document.querySelector('#books .is-books-differ') || document.querySelector('[name=repeat-notice]').click()")
		inspect("by-hand")
	}
}
