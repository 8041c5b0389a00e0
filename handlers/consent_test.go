package handlers_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

const offered = ".choices button"

// question returns a first order's number, and the page that asks about a second.
func question(t *testing.T, b shoptest.Browser) (string, *shopper.Page) {
	first := b.Place(b.Fill("mug"))
	page := b.Submit(b.Fill("mug"))
	require.Equal(t, "ask", page.Outcome())
	return first, page
}

// corrected returns an order whose reply was lost, and the page that answers its form with another address.
func corrected(t *testing.T, b shoptest.Browser, skus ...string) (string, *shopper.Page) {
	form := b.Fill(skus...)
	first := b.Deaf().Place(form)
	edited := form.With("address", "23 High St, Flat 2")
	page := b.Submit(edited)
	refused(t, page, http.StatusConflict, "edited", edited)
	return first, page
}

func TestTryAgainRepeatsTheButtonThatFailedAndNoOther(t *testing.T) {
	for button, want := range map[string][]string{
		"keep": {"placed"}, "again": {"placed", "placed"}, "replace": {"cancelled", "placed"}, "separate": {"placed", "placed"},
	} {
		t.Run(button, func(t *testing.T) {
			shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
				b := shop.Browser()
				var page *shopper.Page
				if button == "keep" || button == "again" {
					_, page = question(t, b)
				} else {
					_, page = corrected(t, b, "mug")
				}
				press := page.Press("[name=" + button + "]")
				shop.Exec("ALTER TABLE carts RENAME TO away")
				page = b.Submit(press)
				shop.Exec("ALTER TABLE away RENAME TO carts")

				refused(t, page, http.StatusServiceUnavailable, "unknown", press)
				assert.Equal(t, "Try again", page.Words(".choices"))
				assert.Equal(t, press, page.Press(offered))
				assert.Equal(t, button != "keep", strings.Contains(page.Words(".notice[autofocus]"), "will not get it twice"))
				for range 2 {
					assert.True(t, b.Submit(page.Press(offered)).IsOrder())
					assert.Equal(t, want, shop.Statuses())
				}
				assert.Empty(t, inCart(b))
			})
		})
	}
}

func TestAYesOutlastsOtherRefusalsButOnlyInItsButton(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	_, page := question(t, b)
	page = b.Submit(page.Press("[name=again]").With("phone", "123"))
	shop.Exec("UPDATE products SET price_cents = 9900 WHERE sku = 'mug'")
	page = b.Submit(page.Press(offered).With("phone", shopper.Sample().Phone))
	require.Equal(t, "changed", page.Outcome())
	assert.Equal(t, "Place a second order", page.Words(".choices"))

	assert.Equal(t, "ask", b.Submit(page.Form("#checkout")).Outcome())
	b.Place(page.Press(offered))
}

func TestAYesThatArrivesAfterANoOrdersNothing(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		first, page := question(t, b)
		gate := shop.HoldSave()
		yes := b.Deaf().Start(page.Press("[name=again]"))
		gate.Wait()
		no := b.Submit(page.Press("[name=keep]"))
		gate.Open()

		assert.Equal(t, first, no.Order())
		assert.Contains(t, no.Words(".notice"), "did not place a second order")
		assert.Equal(t, "stale", yes().Outcome())
		assert.Equal(t, 1, shop.Orders())
	})
}

func TestNoAfterTheFirstOrderWasCancelledKeepsTheCart(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	first, page := question(t, b)
	b.Post("/orders/" + first + "/cancel")
	no := page.Press("[name=keep]")
	page = b.Submit(no)
	refused(t, page, http.StatusConflict, "first-cancelled", no)
	assert.Equal(t, []string{"mug 1"}, inCart(b))
	assert.Equal(t, 1, shop.Orders())
	b.Place(page.Press(offered))
}

func TestReplaceDoesBothStepsInOnePressAlsoWithTheLastUnits(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b, sites := shop.Browser(), []string{shop.URL, shop.Twin().URL}
		first, page := corrected(t, b, "radio", "radio", "radio", "radio", "radio")
		shop.Jump(59 * time.Minute)
		replace := page.Press("[name=replace]")
		pages := shoptest.Together(6, func(i int) *shopper.Page { return b.Deaf().At(sites[i%2]).Submit(replace) })

		assert.Equal(t, []string{"cancelled", "placed"}, shop.Statuses())
		assert.Zero(t, shop.Stock("radio"))
		second := models.OrderID(2).Number()
		for _, page := range append(pages, b.Submit(page.Form("#checkout"))) { // the last has no button
			assert.Equal(t, second, page.Order())
			assert.Contains(t, page.Words(".lead"), "replaces order "+first+", which is cancelled")
		}
		assert.Contains(t, b.Get("/orders/"+first).Words(".lead"), "Order "+second+" replaces it")
		shop.Check()
		assert.Zero(t, shop.Int("SELECT count(*) FROM cases"))
	})
}

func TestARefusedReplacementCancelsNothing(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		first, page := corrected(t, b, "radio", "radio")
		replace := page.Press("[name=replace]")
		for outcome, form := range map[string]shopper.Form{
			"invalid": replace.With("phone", "123"), "sold-out": replace.With("lines", "radio:6:8900"), "changed": replace.With("lines", "radio:2:1"),
		} {
			page := b.Submit(form)
			assert.Equal(t, outcome, page.Outcome())
			assert.Contains(t, page.Words(".choices"), "Order "+first+" stands as it is")
			assert.Equal(t, first, page.Press(offered).Values.Get("replace"))
			assert.Equal(t, outcome == "sold-out", strings.Contains(page.Text(), "only 5 left"))
			assert.Equal(t, []string{"placed"}, shop.Statuses())
			assert.Equal(t, 3, shop.Stock("radio"))
			assert.Zero(t, shop.Int("SELECT count(*) FROM order_events"))
		}
	})
}

func TestAnOrderThatHasShippedOrWasCancelledIsNotReplaced(t *testing.T) {
	for status, words := range map[string]string{"shipped": "has shipped", "cancelled": "has been cancelled"} {
		shop := shoptest.Start(t)
		b := shop.Browser()
		_, page := corrected(t, b, "mug")
		shop.Exec("UPDATE orders SET status = ?", status)
		replace := page.Press("[name=replace]")
		page = b.Submit(replace)
		refused(t, page, http.StatusConflict, "too-late", replace)
		assert.Contains(t, page.Words(".notice[autofocus]"), words)
		assert.Equal(t, "Place this as a separate order", page.Words(".choices"))
		assert.Equal(t, []string{status}, shop.Statuses())
	}
}

func TestNobodyReplacesAStrangersOrder(t *testing.T) {
	shop := shoptest.Start(t)
	owner, other := shop.Browser(), shop.Browser()
	number := owner.Place(owner.Fill("mug"))
	assertForeign(t, other.Submit(other.Fill("lamp").With("replace", number)))
	assert.Equal(t, []string{"placed"}, shop.Statuses())
}

func TestAnOrderHasOneCorrectionHoweverOftenThatIsSentOrEdited(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		otherTab := b.Fill("lamp").With("address", "23 High St, Flat 2")
		first := b.Deaf().Place(form)
		page := b.Submit(otherTab)
		assert.Contains(t, page.Words(".notice"), first)
		assert.Contains(t, page.Words(".notice"), "Flat 1a")
		assert.Equal(t, "edited", b.Submit(otherTab.With("phone", "")).Outcome(), "the order matters more than a bad field")

		separate := page.Press("[name=separate]")
		second := b.Deaf().Place(separate)
		assert.Equal(t, second, b.Get("/cart").Order(), "the cart says so, though this reply was lost too")
		assert.Empty(t, inCart(b))
		assertReplay(t, second, b.Submit(separate))
		assert.Contains(t, b.Submit(page.Press("[name=replace]")).Words(".notice.caution"), "was not cancelled")

		page = b.Submit(separate.With("address", "23 High St, Flat 3"))
		assert.Equal(t, "edited", page.Outcome())
		assert.Equal(t, second, page.Order())
		b.Place(page.Press("[name=replace]"))
		assert.Equal(t, []string{"placed", "cancelled", "placed"}, shop.Statuses())
	})
}

func TestACorrectionThatLooksLikeAnotherOrderIsAskedAbout(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	twin := b.Place(b.Fill("mug").With("address", "23 High St, Flat 2"))
	_, page := corrected(t, b, "mug")
	page = b.Submit(page.Press("[name=replace]"))
	assert.Equal(t, "ask", page.Outcome())
	assert.Equal(t, twin, page.Order())
	b.Place(page.Press(offered))
	assert.Equal(t, []string{"placed", "cancelled", "placed"}, shop.Statuses())
}

func TestCancellingIsConfirmedInTheShopAndAtTheDesk(t *testing.T) {
	shop := shoptest.Start(t)
	b, agent := shop.Browser(), shop.Staff("agent@example.com")
	for prefix, who := range map[string]shoptest.Browser{"/orders/": b, "/desk/orders/": agent} {
		number := b.Place(b.Fill("mug"))
		page := who.Get(prefix + number)
		assert.Zero(t, page.Find("form[action$=cancel]").Length())
		path := page.Find("a.danger").AttrOr("href", "")
		page = who.Get(path)
		assert.Contains(t, page.Words(".confirm"), "cannot be undone")
		assert.Equal(t, 399, shop.Stock("mug"))

		assert.Equal(t, "Cancelled", who.Submit(page.Form(".confirm form").With("reason", "Asked by phone")).Words(".title .badge"))
		assert.Equal(t, prefix+number, who.Get(path).Path)
	}
}

func TestEveryChangedPriceIsAnnouncedAlsoWhenTheTotalIsEqual(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	form := b.Fill("mug", "tote")
	shop.Exec("UPDATE products SET price_cents = 4000 - price_cents WHERE sku IN ('mug', 'tote')")
	page := b.Submit(form)
	refused(t, page, http.StatusConflict, "changed", form)
	assert.Regexp(t, `mug: was \$18.00, now \$22.00.*tote: was \$22.00, now \$18.00`, page.Words(".notice[autofocus]"))

	shop.Exec("UPDATE products SET stock = 0 WHERE sku = 'tote'")
	adjust := b.Submit(page.Form("#checkout")).Press("[name=adjust]")
	shop.Exec("UPDATE products SET price_cents = 9900 WHERE sku = 'mug'")
	assert.Contains(t, b.Submit(adjust).Words(".notice[autofocus]"), "was $22.00, now $99.00")
}

func TestASoldOutLineShowsBeforeTheFormIsSent(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	b.Fill("mug", "lamp")
	shop.SetStock("lamp", 0)
	page := b.Get("/checkout")
	assert.Contains(t, page.Words(".notice[autofocus]"), "Mushroom lamp is sold out")
	assert.Equal(t, 1, page.Find("[name=adjust]").Length())

	shop.SetStock("mug", 0)
	for _, page := range []*shopper.Page{b.Get("/checkout"), b.Submit(b.Fill())} {
		assert.Contains(t, page.Words(".notice[autofocus]"), "Speckled mug is sold out")
		assert.Zero(t, page.Find("[name=adjust]").Length(), "nothing is left to take")
	}
}

func TestNoAfterTheFirstOrderWasReplacedShowsItsReplacement(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	_, edited := corrected(t, b, "mug")
	asked := b.Submit(b.Fill("mug"))
	replacement := b.Place(edited.Press("[name=replace]"))
	page := b.Submit(asked.Press("[name=keep]"))
	assert.Equal(t, "kept-first", page.Outcome())
	assert.Equal(t, replacement, page.Order())
	assert.Empty(t, inCart(b))
}

func TestAnErrorPageOffersToRepeatWhatFailed(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	add := b.Get("/products/mug").Form("form.row")
	shop.Exec("ALTER TABLE carts RENAME TO away")
	failedGet, failedPost, failedSignIn := b.Get("/cart?x=1"), b.Submit(add), enter(b, "/signin")
	shop.Exec("ALTER TABLE away RENAME TO carts")

	assert.Equal(t, "/cart?x=1", failedGet.Find(".retry").AttrOr("href", ""))
	assert.Equal(t, add, failedPost.Press(".retry"))
	assert.Zero(t, failedSignIn.Find("[name=password]").Length(), "no page holds a password")
}
