package labpages_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
)

func startCardShop(t *testing.T, b shoptest.Browser, cashier string) *tester {
	return startShop(t, b, "[name=cashier][value="+cashier+"]", "")
}

func (b *tester) orderByCard() *shopper.Page {
	return b.Submit(b.frame.Form("#checkout").With("payment", "card"))
}

func (b *tester) card(page *shopper.Page, button string) *shopper.Page {
	require.NotEmpty(b.t, shoptest.SessionOf(page), page.Words("main"))
	return b.Post(page.Path, "card", button)
}

// awaitPanel waits for the notices and the shop's job, which run by themselves.
func (b *tester) awaitPanel(selector, pattern string) {
	b.t.Helper()
	require.EventuallyWithT(b.t, func(t *assert.CollectT) {
		assert.Regexp(t, pattern, b.panel().Words(selector))
	}, 10*time.Second, 10*time.Millisecond)
}

func TestThePaymentSwitches(t *testing.T) {
	shop := shoptest.Start(t, shoptest.WithLab(t))
	t.Run("a lost reply, a forgotten key and a provider that is down", func(t *testing.T) {
		b := startCardShop(t, shop.Browser(), "cashier")
		b.press("#lose-reply")
		order := b.orderByCard()
		b.awaitPanel("#books", "1 page, 0 charges")
		b.press("#provider-down")
		b.press("[name=forget-keys]")
		assert.Empty(t, shoptest.SessionOf(b.Submit(order.Form("#pay"))))
		b.press("#provider-down")
		b.card(b.Submit(order.Form("#pay")), "pay")
		b.awaitPanel("#books", "2 pages, 1 charge.*1 charge, placed, paid ?ok")
	})
	t.Run("notices that crash, repeat and come out of order", func(t *testing.T) {
		b := startCardShop(t, shop.Browser(), "trust-notices")
		b.press("#hold-notices")
		b.card(b.card(b.orderByCard(), "decline"), "pay")
		b.press("#crash-notice")
		b.press("[name=send-newest]")
		b.awaitPanel("#waiting", "payment_failed.*completed")
		b.awaitPanel("#books", "0 charges, placed, unpaid")
		b.press("[name=send-newest]")
		b.awaitPanel("#books", "paid ?ok")
		b.press("[name=repeat-notice]")
		b.awaitPanel("#books", "6 charges, placed, paid ?books differ")
		b.press("[name=send-oldest]")
		b.awaitPanel("#books", "unpaid")
		b.press("[name=jump][value='31']")
		b.awaitPanel("#books", "not refunded")
		assert.Contains(t, b.Get(b.path+"?report").Text(), "cancelled, unpaid · not refunded")
	})
	t.Run("a refund by hand whose notice is dropped", func(t *testing.T) {
		b := startCardShop(t, shop.Browser(), "check-status")
		b.press("#drop-notices")
		b.card(b.orderByCard(), "pay")
		b.press("[name=refund-by-hand]")
		ship := b.base + "/desk/orders/" + b.panel().Words("#books tbody th") + "/ship"
		require.Eventually(t, func() bool { return b.Post(ship).Status == http.StatusOK }, 10*time.Second, 50*time.Millisecond, "the desk checks it first")
		b.awaitPanel("#books", "shipped unpaid")
	})
}

func TestAPublicLabShowsThePaymentGridButTakesNoCards(t *testing.T) {
	public := func(s *app.Settings) { s.PublicLab = true }
	local := shoptest.Start(t, shoptest.WithLab(t), public).Browser()
	proxied := local.Tab("X-Forwarded-For", "192.0.2.1")
	notADemo := shoptest.Start(t, shoptest.WithLab(t), public, func(s *app.Settings) { s.LocalDemo = false }).Browser()
	for _, b := range []shoptest.Browser{proxied, notADemo} {
		assert.Contains(t, b.Get("/lab/hand").Words("#no-cards"), "only in a local demo")
		assert.Equal(t, http.StatusForbidden, b.Post("/lab/hand", "scheme", "layered", "cashier", "cashier").Status)
		assert.Equal(t, "charged twice", b.Get("/lab/cells/check-status/two-attempts").Words("strong"))
	}
	assert.Equal(t, "17", notADemo.Get("/lab/payments?run=all").Words("th[data-scheme=cashier] b"))
	assert.Equal(t, http.StatusNotFound, local.Get("/lab/runs/layered/two-attempts").Status)

	b := startCardShop(t, local, "cashier")
	assert.Equal(t, 1, b.frame.Find("[value=card]").Length())
	assert.Zero(t, proxied.Get(b.base+"/checkout").Find("[value=card]").Length())
	assert.Equal(t, http.StatusNotFound, proxied.Get(b.orderByCard().Path).Status)
	assert.Equal(t, 1, proxied.Get(b.path).Find("#no-cards").Length())
}
