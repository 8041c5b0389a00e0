package handlers_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/batch"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

// refused checks that a page refuses in this way and keeps what was typed, and returns its form.
func refused(t *testing.T, page *shopper.Page, status int, outcome string, sent shopper.Form) shopper.Form {
	t.Helper()
	require.Equal(t, outcome, page.Outcome(), page.Words(".notice"))
	assert.Equal(t, status, page.Status)
	assert.Equal(t, "no-store", page.Header.Get("Cache-Control"))
	assert.Equal(t, 1, page.Find(".notice[autofocus]").Length())
	assert.Zero(t, page.Find("[formaction], input[name=repeat_of]").Length(), "consent travels only in a button")
	assert.True(t, page.Find("button[form=checkout], #checkout button").First().Is("[hidden]:not([name])"), "Enter presses the first button")
	form := page.Form("#checkout")
	for _, field := range []string{"name", "phone", "country", "address", "district", "city", "region", "postcode", "note"} {
		assert.Equal(t, sent.Values.Get(field), form.Values.Get(field), field)
	}
	return form
}

func TestTheSameCartAgainIsAskedAboutAndOneClickOrdersASecond(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		first := b.Place(b.Fill("mug"))
		shop.Jump(19 * time.Minute)

		form := b.Fill("mug").With("name", " sample  SHOPPER").With("note", "another note")
		page := b.Submit(form)
		noButton, yes := refused(t, page, http.StatusConflict, "ask", form), page.Press("[name=again]")
		assert.Equal(t, first, yes.Values.Get("again"))
		assert.Equal(t, "ask", b.Submit(noButton).Outcome(), "the form without the answer")
		second := b.Place(yes)
		assertReplay(t, second, b.Submit(yes))
		assertReplay(t, second, b.Submit(form))

		third := b.Submit(b.Fill("mug").With("again", first))
		assert.Equal(t, "ask", third.Outcome())
		assert.Equal(t, second, third.Order())
		assert.Equal(t, "/orders/"+second, b.Submit(third.Press("[name=keep]")).Path)
		assert.Contains(t, b.Get("/cart").Words("main"), "empty")
		assert.Equal(t, 2, shop.Orders())
	})
}

func TestNoQuestionAfterTwoHoursOrACancellationOrForAStranger(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b, stranger := shop.Browser(), shop.Browser()
		b.Post("/orders/" + b.Place(b.Fill("mug")) + "/cancel")
		b.Place(b.Fill("mug"))
		stranger.Place(stranger.Fill("mug"))
		shop.Jump(119 * time.Minute)
		assert.Equal(t, "ask", b.Submit(b.Fill("mug")).Outcome())
		shop.Jump(time.Minute)
		b.Place(b.Fill())
	})
}

func TestARefusalSpendsNothing(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		shop.OnSleep.Set(func(time.Duration) { t.Error("it had to wait") })
		shop.SetStock("mug", 1)
		b := shop.Browser()
		form := b.Fill("mug", "mug")

		bad := form.With("phone", "123")
		back := refused(t, b.Submit(bad), http.StatusUnprocessableEntity, "invalid", bad)
		assert.Equal(t, form.Values.Get("request_id"), back.Values.Get("request_id"))

		page := b.Submit(form)
		back = refused(t, page, http.StatusConflict, "sold-out", form)
		assert.Contains(t, page.Words(".notice"), "Speckled mug: only 1 left")
		shop.SetStock("mug", 2)
		b.Place(back)
		assert.Zero(t, shop.Stock("mug"))
	})
}

func TestWhatIsLeftCanBeOrderedWithoutTypingAgain(t *testing.T) {
	shop := shoptest.Start(t)
	shop.SetStock("mug", 1)
	shop.SetStock("lamp", 0)
	b := shop.Browser()
	form := b.Fill("mug", "mug", "lamp")
	less := refused(t, b.Submit(b.Submit(form).Press("[name=adjust]")), http.StatusOK, "adjusted", form)
	assert.Zero(t, shop.Orders())

	b.Place(less)
	assert.Equal(t, 1800, shop.Int("SELECT total_cents FROM orders"))
	assert.Contains(t, b.Get("/cart").Words("main"), "empty")
}

func TestWhatWasOnTheScreenIsWhatIsOrdered(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug", "tote")
		b.Fill("lamp", "mug") // in a second tab
		shop.Exec("UPDATE products SET price_cents = 2000 WHERE sku = 'mug'")
		shop.Exec("DELETE FROM products WHERE sku = 'tote'")

		page := b.Submit(form)
		back := refused(t, page, http.StatusConflict, "changed", form)
		for _, difference := range []string{"was $18.00, now $20.00", "tote is no longer sold", "Total: was $40.00, now $20.00"} {
			assert.Contains(t, page.Words(".notice"), difference)
		}
		assert.Equal(t, "changed", b.Submit(back.With("lines", "mug:1:1")).Outcome(), "a price of the shopper's own")

		b.Place(back)
		assert.Equal(t, []string{"mug 1 2000"}, shop.Strings("SELECT sku || ' ' || quantity || ' ' || price_cents FROM order_lines"))
		assert.Equal(t, "mug:1:2000|lamp:1:6800", b.Fill().Values.Get("lines"), "the rest stays in the cart")
	})
}

func TestAFormOverAnHourOldComesBackNewlySigned(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	form := b.Fill("mug")
	shop.Jump(61 * time.Minute)
	number := b.Place(refused(t, b.Submit(form), http.StatusConflict, "expired", form))
	assertReplay(t, number, b.Submit(form))
}

func TestAForgedOrForeignIDOrdersNothing(t *testing.T) {
	shop := shoptest.Start(t)
	owner, other := shop.Browser(), shop.Browser()
	form := owner.Fill("mug")
	id := form.Values.Get("request_id")
	for _, forged := range []string{"", "x", "A" + id, id + "A", shoptest.Start(t).Browser().Fill("mug").Values.Get("request_id")} {
		assertForeign(t, owner.Submit(form.With("request_id", forged)))
	}
	assert.Zero(t, shop.Orders())

	number := owner.Place(form)
	page := other.Submit(form)
	assert.NotContains(t, page.Text(), number)
	assertForeign(t, page)
}

func assertForeign(t *testing.T, page *shopper.Page) {
	t.Helper()
	assert.Equal(t, http.StatusBadRequest, page.Status)
	assert.Equal(t, "foreign", page.Outcome())
	assert.Zero(t, page.Find("main form").Length(), "there must be nothing to send")
	html, err := page.Html()
	require.NoError(t, err)
	assert.NotContains(t, html, "High St")
}

func TestAnUnknownOutcomeSaysSoAndTheRetryIsSafe(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		for _, fault := range []func(func() (models.Decision, error)) (models.Decision, error){
			func(func() (models.Decision, error)) (models.Decision, error) {
				return models.Decision{}, batch.ErrFull
			},
			func(save func() (models.Decision, error)) (models.Decision, error) { // committed, but the answer was lost
				_, _ = save()
				return models.Decision{}, errBroken
			},
		} {
			shop.OnSave.Set(fault)
			page := b.Submit(form)
			form = refused(t, page, http.StatusServiceUnavailable, "unknown", form)
			assert.Equal(t, "1", page.Header.Get("Retry-After"))
			assert.Contains(t, page.Words(".notice[autofocus]"), "safe to try again")
		}
		shop.OnSave.Clear()
		assertReplay(t, models.OrderID(1).Number(), b.Submit(form))
		assert.Equal(t, 1, shop.Orders())
	})
}

func TestTheFormSurvivesADatabaseOutageAlsoForAnAccount(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	b.Post("/signup", "email", "a@example.com", "password", "long enough")
	form := b.Fill("mug")

	shop.Exec("ALTER TABLE sign_ins RENAME TO away")
	form = refused(t, b.Submit(form), http.StatusServiceUnavailable, "unknown", form)
	shop.Exec("ALTER TABLE away RENAME TO sign_ins")
	b.Place(form)
}

func TestHTMXGetsItsOwnRedirectAndIsToldWhereEachReplyBelongs(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	form, htmx := b.Fill("mug"), b.Tab("HX-Request", "true")
	assert.Equal(t, "#page", htmx.Submit(form.With("name", "")).Header.Get("HX-Retarget"))
	assert.Equal(t, "/orders/"+models.OrderID(1).Number(), htmx.Submit(form).Header.Get("HX-Redirect"))
}

func TestTheOtherButtonsShowAnOrderThatAnEarlierPressPlaced(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	b.Place(b.Fill("mug"))
	asked := b.Submit(b.Fill("mug"))
	second := b.Deaf().Place(asked.Press("[name=again]"))
	page := b.Submit(asked.Press("[name=keep]"))
	assert.Equal(t, "went-through", page.Outcome())
	assert.Equal(t, second, page.Order())

	shop.SetStock("lamp", 1)
	short := b.Submit(b.Fill("lamp", "lamp"))
	shop.SetStock("lamp", 2)
	third := b.Deaf().Place(short.Form("#checkout"))
	assert.Equal(t, third, b.Submit(short.Press("[name=adjust]")).Order())
}
