package handlers_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/checkout"
	"oneorder/internal/shopper"
	"oneorder/internal/sign"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

// inCart is the cart's products and quantities, as its page shows them.
func inCart(b shoptest.Browser) (lines []string) {
	form := b.Get("/cart").Form("#cart")
	for i, sku := range form.Values["sku"] {
		lines = append(lines, sku+" "+form.Values["quantity"][i])
	}
	return lines
}

func TestEveryButtonOfTheCartSendsEveryQuantity(t *testing.T) {
	b := shoptest.Start(t).Browser()
	b.Fill("mug", "lamp", "tote")
	assert.Equal(t, "$194.00", b.Submit(b.Get("/cart").Form("#cart").With("quantity", "2", "2", "1")).Words(".total strong"))

	b.Submit(b.Get("/cart").Press("[name=remove][value=tote]").With("quantity", "3", "2", "x"))
	assert.Equal(t, []string{"mug 3", "lamp 2"}, inCart(b))

	checkOut := b.Get("/cart").Press("[name=go][value='/checkout']")
	page := b.Submit(checkOut.With("quantity", "4", "two"))
	assert.Equal(t, http.StatusUnprocessableEntity, page.Status)
	assert.Equal(t, []string{"4", "two"}, page.Form("#cart").Values["quantity"])
	assert.Equal(t, "mug:4:1800|lamp:5:6800", b.Submit(checkOut.With("quantity", "4", "5")).Form("#checkout").Values.Get("lines"))

	assert.Equal(t, "/cart", b.Submit(checkOut.With("go", "//example.com")).Path)
	assert.Equal(t, []string{"mug 4", "lamp 5"}, inCart(b), "an old page undoes nothing that it did not change")
	assert.Equal(t, http.StatusNotFound, b.Post("/cart", "sku", "nothing", "quantity", "1").Status)
}

func TestEveryLinkOnTheCartsPageKeepsATypedQuantity(t *testing.T) {
	b := shoptest.Start(t).Browser()
	b.Fill("mug")
	assert.Zero(t, b.Get("/cart").Find("a:not(.skip)").Length(), "a plain link would send nothing")
	for i, way := range []struct{ button, path string }{
		{".brand", "/"}, {"[value='/orders']", "/orders"}, {"[value='/signin']", "/signin"}, {".cart .name", "/products/mug"}, {"[name=lang]", "/cart"},
	} {
		typed := strconv.Itoa(i + 2)
		assert.Equal(t, way.path, b.Submit(b.Get("/cart").Press(way.button).With("quantity", typed)).Path)
		assert.Equal(t, []string{"mug " + typed}, inCart(b))
	}
	refusal := b.Submit(b.Get("/cart").Form("#cart").With("quantity", "two"))
	assert.Equal(t, "购物车", b.Get(refusal.Path).Words("h1"), "the address that a refusal leaves can be opened again")
}

func TestOnePressOfAddAddsOnceAndOverlappingPressesAllCount(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b, sites := shop.Browser(), []string{shop.URL, shop.Twin().URL}
		catalogue := b.Get("/")
		assert.Zero(t, shop.Int("SELECT count(*) FROM carts"), "a first page writes nothing")

		presses := []shopper.Form{
			catalogue.Form("form:has([value=mug])"), catalogue.Form("form:has([value=lamp])"), b.Get("/products/mug").Form("form.row"),
		}
		shoptest.Together(12, func(i int) int { return b.Deaf().At(sites[i%2]).Submit(presses[i%3]).Status })
		assert.ElementsMatch(t, []string{"mug 2", "lamp 1"}, inCart(b))

		b.Place(b.Fill())
		b.Submit(presses[0])
		assert.Empty(t, inCart(b), "a late copy of a press brings no ordered goods back")
		for range 2 {
			b.Post("/cart", "sku", "mug", "quantity", "1")
		}
		assert.Equal(t, []string{"mug 2"}, inCart(b), "a request that names no page adds every time")
	})
}

func TestACartHoldsFiftyProductsAndAMergeLosesNone(t *testing.T) {
	shop := shoptest.Start(t)
	b, other := shop.Browser(), shop.Browser()
	for i := range 51 {
		sku := fmt.Sprintf("%032d", i)
		shop.Exec("INSERT INTO products (sku, price_cents, stock) VALUES (?, 100000000, 999)", sku)
		page := b.Post("/cart", "sku", sku, "quantity", "999")
		assert.Equal(t, i == 50, page.Status == http.StatusUnprocessableEntity)
	}
	enter(b, "/signup")
	other.Fill("mug")
	enter(other, "/signin")
	assert.Contains(t, other.Get("/checkout").Words(".notice"), "at most 50")
	assert.Len(t, inCart(b), 51)

	b.Post("/cart/line", "remove", "mug")
	b.Place(b.Fill())
	assert.Equal(t, 50, shop.Int("SELECT count(*) FROM order_lines"))
}

func TestAfterALostReplyNoPageCountsTheOrderedGoodsAndTheCartSaysWhy(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		for _, next := range []func(shoptest.Browser) *shopper.Page{
			func(b shoptest.Browser) *shopper.Page { return b.Get("/cart") },
			func(b shoptest.Browser) *shopper.Page { return b.Get("/checkout") },
			func(b shoptest.Browser) *shopper.Page { return b.Post("/cart", "sku", "lamp", "quantity", "1") },
			func(b shoptest.Browser) *shopper.Page { return b.Post("/cart/line", "sku", "mug", "quantity", "3") },
		} {
			b := shop.Browser()
			form := b.Fill("mug")
			number := b.Deaf().Place(form)
			assert.Empty(t, b.Get("/").Words(".count"))
			page := next(b)
			assert.Contains(t, page.Words(".notice"), "Your order went through")
			assert.Equal(t, number, page.Order())
			assert.NotContains(t, page.Words(".lines"), "mug")
			assert.Empty(t, b.Get("/cart").Words(".notice"), "it is said once")
		}
		b := shop.Browser()
		b.Place(b.Fill("mug"))
		assert.Empty(t, b.Get("/cart").Words(".notice"), "this browser has seen the order")
	})
}

func TestAnAccountKeepsItsCartAcrossSignOutsAndDevices(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		phone, laptop := shop.Browser(), shop.Browser()
		onPhone := phone.Fill("mug", "mug")
		enter(phone, "/signup")
		assert.Equal(t, onPhone.Values.Get("request_id")[:26], phone.Fill().Values.Get("request_id")[:26], "the account took the cart's ID over")
		phone.Post("/signout")
		assert.Empty(t, inCart(phone))

		onLaptop := laptop.Fill("mug", "lamp")
		signIn := url.Values{"email": {"shopper@example.com"}, "password": {"correct horse"}}
		bothCookies := laptop.Tab("Connection", "close")
		bothCookies.Client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		bothCookies.Submit(shopper.Form{Action: "/signin", Values: signIn})
		shoptest.Together(4, func(int) []string { return inCart(laptop.Deaf()) })
		assert.Equal(t, []string{"mug 2", "lamp 1"}, inCart(laptop))

		page := laptop.Submit(onLaptop)
		today := refused(t, page, http.StatusConflict, "stale", onLaptop)
		assert.Equal(t, "mug:2:1800|lamp:1:6800", today.Values.Get("lines"))
		assert.Zero(t, shop.Orders())
		assert.Equal(t, "/cart", enter(phone, "/signin").Path)
		assertReplay(t, laptop.Place(today), phone.Submit(today))
	})
}

func TestALostSignUpReplyLeavesTheGuestAsItWas(t *testing.T) {
	b := shoptest.Start(t).Browser()
	number := b.Place(b.Fill("lamp"))
	b.Fill("mug")
	lost := b.Deaf()
	lost.Client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	require.Equal(t, http.StatusSeeOther, lost.Post("/signup", "email", "typo@example.com", "password", "correct horse").Status)

	enter(b, "/signup")
	assert.Equal(t, []string{"mug 1"}, inCart(b))
	assert.Contains(t, b.Get("/orders").Words(".orders"), number)
}

func TestAFormThatIsNoLongerThisPersonsOffersNothingToSend(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	enter(b, "/signup")
	otherTab := b.Fill("mug")
	b.Place(b.Fill())
	b.Post("/signout")
	for range 2 {
		assertForeign(t, b.Submit(otherTab))
	}
	assert.Empty(t, inCart(b))
	assert.Equal(t, 1, shop.Orders())
}

func TestAnIdleCartExpiresAndItsIDIsNotUsedAgain(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		idle, active := shop.Browser(), shop.Browser()
		form := idle.Fill("mug")
		active.Fill("mug")
		shop.Jump(models.CartLifetime - time.Hour)
		active.Fill("lamp")
		shop.Jump(2 * time.Hour)
		require.NoError(t, shop.Store.Tidy(t.Context()))
		assert.Len(t, inCart(active), 2)

		page := idle.Submit(form)
		refused(t, page, http.StatusConflict, "stale", form)
		assert.Equal(t, "Browse the shop", page.Words(".choices"))
		idle.Fill("mug")
		assert.Equal(t, "stale", idle.Submit(form).Outcome())
		assert.Zero(t, shop.Orders())
	})
}

func TestACartCookieOfFormat3IsBroughtOverOnce(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		signer := sign.New(shop.Store.Settings.SigningKey)
		prefix := "oneorder_" + signer.Signature("cookies", "")[:6] + "_"
		// The cookies never change, as if every reply were lost.
		browser := func(guest, offered string) shoptest.Browser {
			b := shop.Browser().Tab("Cookie", prefix+"guest="+signer.Seal("guest", guest)+"; "+
				prefix+"cart="+signer.Seal("cart", "CART"+guest, guest, offered, guest, "mug:2:0|lamp:1:0"))
			b.Client.Jar = nil
			return b
		}
		stored := func(guest models.ShopperID, id string) {
			draft := &models.Draft{Shopper: guest, RequestID: id, Lines: models.Lines{{SKU: "mug", Quantity: 1}}}
			_, err := shop.Store.Save(t.Context(), draft)
			require.NoError(t, err)
		}

		b := browser("A", "")
		form := shop.Browser().Fill("mug").With("repeat_of", models.OrderID(1).Number()).
			With("request_id", checkout.SignedRequestID{Shopper: "A", RequestID: "CARTA", SignedAt: time.Now()}.Seal(signer))
		page := b.Submit(form)
		require.True(t, page.IsOrder())
		number := page.Order()
		assert.Equal(t, []string{"mug 1", "lamp 1"}, inCart(b))
		assert.Equal(t, "/orders/"+number, b.Submit(form).Path)

		again := b.Fill().With("lines", "mug:1:1800").With("repeat_of", number)
		assert.Equal(t, "ask", b.Submit(again).Outcome(), "its consent is asked for again")
		again.Action = "/checkout/keep"
		assert.Equal(t, "/orders/"+number, b.Submit(again).Path)
		replace := form.With("note", "new").With("separate", number+" "+form.Values.Get("request_id"))
		replace.Action = "/orders/" + number + "/cancel"
		assert.Equal(t, "edited", b.Submit(replace).Outcome())
		assert.Equal(t, []string{"placed"}, shop.Statuses())

		stored("B", "CARTB")
		assert.Equal(t, []string{"mug 1", "lamp 1"}, inCart(browser("B", "")))
		stored("C", "OFFERED")
		assert.Equal(t, []string{"mug 1", "lamp 1"}, inCart(browser("C", "OFFERED")))
	})
}
