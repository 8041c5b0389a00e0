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

const (
	cardOption    = "#payment label:has([value=card])"
	payButton     = "#pay button"
	providersPay  = "[data-page=provider] [value=pay]"
	providersBack = "[data-page=provider] a"
)

// startWithCards has its provider on another port, which for the browser is another origin.
func startWithCards(t *testing.T) (shoptest.CardShop, tab) {
	shop := shoptest.Embedded().StartWithCards(t)
	return shop, newTab(t, shop.URL)
}

func (b tab) orderByCard(sku string) {
	b.t.Helper()
	b.fill(sku)
	b.click(cardOption)
	b.press(placeButton)
}

func (b tab) seePayment(stage string) {
	b.t.Helper()
	b.see(".payment [data-payment=" + stage + "]")
}

func TestAShopperLeavesIsDeclinedAndThenPays(t *testing.T) {
	for _, script := range []string{"with JavaScript", "without"} {
		t.Run(script, func(t *testing.T) {
			shop, b := startWithCards(t)
			b.asPhone()
			if script == "without" {
				b.withoutJavaScript()
			}
			b.orderByCard("mug")
			b.press(providersBack)
			b.seePayment("unpaid")
			b.press(payButton)
			b.see(providersPay)
			b.back()
			b.press(payButton) // it is not left grey
			b.press("[value=decline]")
			b.see(".declined")
			b.press(providersPay)
			b.seePayment("paid")
			assert.Len(t, shop.Provider.Books().Sessions, 1)
			b.back()
			b.see("[data-status=complete]") // and not the page that said "declined"
		})
	}
}

func TestTheSecondHalfOfADoubleTapDoesNotPay(t *testing.T) {
	shop, b := startWithCards(t)
	b.orderByCard("mug")
	require.NoError(t, b.driver.stopAnimations())
	b.open(views.OrderPath(1))
	b.press(payButton)
	b.see(providersPay)
	b.tap(b.scrollTo(shown(providersPay)+"[0]", "center"))
	b.press("[value=decline]")
	b.see(".declined")
	assert.Zero(t, shop.Provider.Kept())
}

func TestAnOrdersPageFollowsItsPayment(t *testing.T) {
	shop, b := startWithCards(t)
	b.orderByCard("mug")
	b.open(views.OrderPath(1))
	shop.Jump(10 * time.Minute)
	b.until("document.querySelector('.payment').innerText.includes('20 minutes')")
	shop.Provider.Charge(shop.Provider.Books().Sessions[0].ID)
	shop.Provider.DeliverAll(shop.Other)
	b.seePayment("paid")
	assert.Zero(t, b.count(payButton))
}

func TestEveryStageOfAPaymentIsAccessibleAndFitsItsScreen(t *testing.T) {
	axe, err := os.ReadFile("../../../.tools/axe.min.js")
	require.NoError(t, err, "task axe fetches it")
	for _, look := range []struct {
		name, language, colours string
		width                   int64
	}{{"wide", "en", "light", 1280}, {"narrow", "zh-CN", "dark", 320}} {
		t.Run(look.name, func(t *testing.T) {
			shop, b := startWithCards(t)
			b.colours(look.colours)
			b.do(chromedp.EmulateViewport(look.width, 800))
			b.open("/?lang=" + look.language)
			inspect := func(name, selector string) {
				b.see(selector)
				b.age(time.Second)
				assert.LessOrEqual(t, b.eval[int64]("document.documentElement.scrollWidth"), look.width, name)
				b.run("%s", axe)
				assert.Empty(t, violations(b), name)
				if *shots != "" {
					b.screenshot(filepath.Join(*shots, look.name+"-payment-"+name+".png"), chromedp.FullScreenshot(100))
				}
			}
			b.fill("mug")
			b.click(cardOption)
			inspect("checkout", cardOption)
			shop.Provider.OnCall.Set(shoptest.Down)
			b.press(placeButton)
			inspect("down", "[data-failure=provider-down]")
			shop.Provider.OnCall.Clear()
			b.press(payButton)
			b.press("[value=decline]")
			inspect("provider", ".declined")
			b.press(providersPay)
			inspect("paid", "[data-payment=paid]")
			b.press(cancelLink)
			inspect("cancel", "[data-payment-note=paid]")
			b.press(cancelButton)
			inspect("refunding", "[data-payment=refunding]")
			b.open("/orders")
			inspect("list", "[data-payment=refunding]")
		})
	}
}
