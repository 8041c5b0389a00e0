//go:build integration

package browser

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
	"oneorder/models/payments"
	"oneorder/views"
)

func TestTheDesksPaymentPagesAreAccessibleAndFit(t *testing.T) {
	axe, err := os.ReadFile("../../../.tools/axe.min.js")
	require.NoError(t, err, "task axe fetches it")
	shop, b := startWithCards(t)
	shop.CardOrder("mug")
	shop.PaidOrder("mug")
	shop.PaidOrder("radio").Cancel()
	shop.Provider.OnNext("POST /v1/refunds", shoptest.Refuse(http.StatusBadRequest, "charge_disputed"))
	shop.Settle()
	shop.Check()
	stray := payments.Session{ID: "cs_test_lost", Charge: payments.Charge{ID: "pi_lost", Cents: 500, Currency: payments.Currency}}
	require.NoError(t, shop.Cashier.Payments.ListStray(t.Context(), shop.Cashier.Provider.Account, stray))
	b.signInAsStaff(shop.Shop)

	for language, width := range map[string]int64{"en": 1280, "zh-CN": 320} {
		inspect := func(name string) {
			b.age(time.Second) // A button is paler until it takes presses.
			assert.LessOrEqual(t, b.eval[int64]("document.documentElement.scrollWidth"), width, name)
			assert.NotContains(t, b.eval[string]("document.body.textContent"), views.Missing, name)
			b.run("%s", axe)
			assert.Empty(t, violations(b), name)
			if *shots != "" {
				b.screenshot(filepath.Join(*shots, language+"-desk-"+name+".png"), chromedp.FullScreenshot(100))
			}
		}
		b.do(chromedp.EmulateViewport(width, 800))
		b.open("/desk/orders?lang=" + language)
		inspect("card-orders")
		b.open("/desk")
		inspect("card-queue")
		b.open("/desk/payments")
		inspect("payments")
		b.press(".worklist h2 a")
		inspect("ledger")
		b.press("[href$='/settle']")
		inspect("settling")
		b.open("/desk/cases/1")
		b.run("document.querySelectorAll('[name=keep]').forEach(box => box.click())")
		b.press("form:has(.compare) .actions button")
		b.see("[data-paid-twin]")
		inspect("paid-twin")
	}
}
