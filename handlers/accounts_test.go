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
)

func enter(b shoptest.Browser, path string) *shopper.Page {
	return b.Post(path, "email", "shopper@example.com", "password", "correct horse")
}

func TestSigningUpKeepsTheCartAndTheOrdersAndAnOpenFormOrdersOnce(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		earlier := b.Place(b.Fill("lamp"))
		form := b.Fill("mug")
		gate := shop.HoldSave()
		stalled := b.Deaf().Start(form) // it carries the guest's cookie
		gate.Wait()
		shop.DropKeys("*")

		assert.Contains(t, enter(b, "/signup").Words(".cart"), "Speckled mug")
		number := b.Place(b.Fill())
		gate.Open()
		assertReplay(t, number, stalled())
		assertReplay(t, number, b.Submit(form))

		laptop := shop.Browser()
		assert.Contains(t, enter(laptop, "/signin").Words(".orders"), earlier)
		assertReplay(t, number, laptop.Submit(form))
		assert.Equal(t, 2, shop.Orders())

		b.Place(b.Fill("bowl")) // only the cart that was carried over is ordered as the guest
		assert.Equal(t, shop.Strings("SELECT id FROM accounts"), shop.Strings("SELECT shopper_id FROM orders WHERE id = 3"))
	})
}

func TestTheQuestionSpansDevicesButTheOldGuestCookieSeesNothingOfTheAccount(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		phone, laptop := shop.Browser(), shop.Browser()
		asGuest := phone.Place(phone.Fill("mug"))
		oldCookies := phone.Deaf()
		enter(phone, "/signup")
		enter(laptop, "/signin")

		page := laptop.Submit(laptop.Fill("mug"))
		assert.Equal(t, "ask", page.Outcome())
		assert.Equal(t, asGuest, page.Order())
		asAccount := laptop.Place(page.Press("[name=again]"))
		assert.Equal(t, asAccount, phone.Submit(phone.Fill("mug")).Order())
		fromPhone := phone.Place(phone.Fill("lamp"))

		assert.Equal(t, http.StatusNotFound, oldCookies.Get("/orders/"+fromPhone).Status)
		assert.Equal(t, http.StatusNotFound, oldCookies.Get("/orders/"+asAccount).Status)
		assert.NotContains(t, oldCookies.Get("/orders").Text(), asAccount)
		assert.Equal(t, asGuest, oldCookies.Submit(oldCookies.Fill("mug")).Order())
		oldCookies.Post("/signup", "email", "thief@example.com", "password", "another one")
		assert.Equal(t, http.StatusNotFound, oldCookies.Get("/orders/"+asGuest).Status, "a guest is linked once")
	})
}

func TestSigningOutLeavesNothingInTheBrowser(t *testing.T) {
	b := shoptest.Start(t).Browser()
	number := b.Place(b.Fill("mug"))
	enter(b, "/signup")
	form, stolen := b.Fill("lamp"), b.Deaf()
	b.Post("/signout")

	for _, browser := range []shoptest.Browser{b, stolen} {
		assert.Contains(t, browser.Get("/cart").Words("main"), "empty")
		assert.Equal(t, http.StatusNotFound, browser.Get("/orders/"+number).Status)
		assert.Equal(t, http.StatusBadRequest, browser.Submit(form).Status)
	}
}

func TestAccountFormsSayWhatIsWrong(t *testing.T) {
	shop := shoptest.Start(t)
	assert.Equal(t, "/orders", enter(shop.Browser(), "/signup").Path)
	assert.Equal(t, "/orders", enter(shop.Browser(), "/signup").Path, "the same form twice")
	for _, row := range [][3]string{
		{"", "correct horse", "Enter your e-mail"}, {"nobody", "correct horse", "like name@example.com"},
		{"A <a@example.com>", "correct horse", "like name@example.com"}, {"a\x00@example.com", "correct horse", "cannot be read"},
		{"a@example.com", "short", "at least 8"}, {"a@example.com", strings.Repeat("x", 201), "at most 200"},
		{"SHOPPER@example.com", "another password", "has an account already"},
	} {
		page := shop.Browser().Post("/signup", "email", row[0], "password", row[1])
		assert.Equal(t, http.StatusUnprocessableEntity, page.Status)
		assert.Contains(t, page.Words(".error"), row[2])
	}
	assert.Equal(t, "/orders", shop.Browser().Post("/signin", "email", " Shopper＠Example.COM ", "password", "correct horse").Path)
	for _, next := range []string{"//example.com", "https://example.com", `/\example.com`} {
		assert.Equal(t, "/orders", enter(shop.Browser(), "/signin?next="+next).Path)
	}
	assert.Equal(t, "/cart", enter(shop.Browser(), "/signin?next=/cart").Path)
}

func TestGuessingIsLimitedOnEveryWayIn(t *testing.T) {
	shop := shoptest.Start(t)
	b, api := shop.Browser(), newApp(t, shop)
	enter(shop.Browser(), "/signup")
	for range 5 {
		assert.Equal(t, http.StatusUnauthorized, b.Post("/signin", "email", "shopper@example.com", "password", "a wrong one").Status)
		assert.Equal(t, http.StatusOK, enter(shop.Browser(), "/signin").Status, "a right password is not counted")
		assert.Equal(t, http.StatusUnprocessableEntity, b.Post("/signup", "email", "shopper@example.com", "password", "a wrong one").Status)
	}
	assert.Equal(t, http.StatusTooManyRequests, enter(b, "/signin").Status)
	assert.Equal(t, "too-many-attempts", api.post("/tokens", "", `{"email":"shopper@example.com","password":"correct horse"}`).Code)
	shop.Jump(time.Minute)
	assert.Equal(t, http.StatusOK, enter(b, "/signin").Status)
}

func TestAResetARemovalOrThirtyDaysEndsASignIn(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		reset, removed, other := shop.Staff("a@example.com"), shop.Staff("b@example.com"), shop.Staff("c@example.com")
		password, err := shop.Accounts.ResetStaff(t.Context(), "a@example.com")
		require.NoError(t, err)
		require.NoError(t, shop.Accounts.RemoveStaff(t.Context(), "b@example.com"))

		assert.Equal(t, "/signin?next=%2Fdesk", reset.Get("/desk").Path)
		assert.Equal(t, "/signin?next=%2Fdesk", removed.Get("/desk").Path)
		assert.Equal(t, "/desk", other.Get("/desk").Path)
		assert.Equal(t, "/desk", reset.Post("/signin", "email", "a@example.com", "password", password).Path)
		shop.Jump(30 * 24 * time.Hour)
		assert.Equal(t, "/signin?next=%2Fdesk", other.Get("/desk").Path)
	})
}
