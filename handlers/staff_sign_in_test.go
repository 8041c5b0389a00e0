package handlers_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models/accounts"
)

// staffSignIn makes a member of staff, and returns a function that fills in their sign-in on a page.
func staffSignIn(t *testing.T, shop *shoptest.Shop) func(*shopper.Page) shopper.Form {
	password, err := shop.Accounts.AddStaff(t.Context(), "agent@example.com")
	require.NoError(t, err)
	return func(page *shopper.Page) shopper.Form {
		return page.Form("main form").With("email", "agent@example.com").With("password", password)
	}
}

func TestAnExpiredSignInSaysThatNothingWasDoneAndLeadsBack(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent, filled, number := shop.Browser(), staffSignIn(t, shop), copies(shop, 1)[0]
		const list = "/desk/orders?list=ship"
		page := agent.Get(list)
		assert.Equal(t, "Staff sign-in", page.Words("h1"))
		assert.NotRegexp(t, "Create an account|cart|nothing was done", page.Words("main"))
		page = agent.Submit(filled(page))
		require.Equal(t, list, page.Path)

		shop.Jump(accounts.SignInLifetime)
		page = agent.Tab("Referer", shop.URL+list).Submit(page.Press("[name=from_list]"))
		assert.Contains(t, page.Words(".notice"), "nothing was done")
		page = agent.Submit(filled(page).With("password", "a wrong one"))
		assert.Equal(t, "Staff sign-in", page.Words("h1"))
		page = agent.Submit(filled(page))
		assert.Equal(t, []string{number}, listed(page))
		assert.Equal(t, list, page.Path)
		assert.Equal(t, []string{"placed"}, shop.Statuses())
	})
}

func TestTypingOutlastsAnExpiredSignIn(t *testing.T) {
	shop := shoptest.Start(t)
	agent, filled, numbers := shop.Browser(), staffSignIn(t, shop), copies(shop, 2)
	agent.Submit(filled(agent.Get("/desk")))
	order := "/desk/orders/" + numbers[0]
	for _, c := range []struct{ path, form, field, typed string }{
		{order + "/cancel", ".confirm form", "reason", strings.Repeat("𠮷", 200)},
		{order, "form.row", "other", numbers[1]},
		{"/desk/cases/1", ruling, "keep", numbers[1]},
		{"/desk/products", "form.card", "name_en", `A "vase"; 1.5 & more`},
		{"/desk/products/mug", "form.slim", "stock", "500"},
	} {
		form := agent.Get(c.path).Form(c.form).With(c.field, c.typed)
		shop.Jump(accounts.SignInLifetime)
		page := agent.Submit(filled(agent.Submit(form)))
		assert.Equal(t, form.Values, page.Form(c.form).Values, c.path)
		assert.Contains(t, page.Words(".notice"), "did nothing", c.path)
		assert.Empty(t, agent.Get(c.path).Words(".notice"), "it comes back once")
	}
	assert.Zero(t, shop.Int("SELECT count(*) FROM order_events"))
	assert.Equal(t, 398, shop.Stock("mug"))
}

func TestStaffReturnOnlyToAPageOfThisShop(t *testing.T) {
	shop := shoptest.Start(t)
	filled, order := staffSignIn(t, shop), "/desk/orders/"+copies(shop, 1)[0]
	next := func(page *shopper.Page) string {
		address, err := url.Parse(page.Path)
		require.NoError(t, err)
		return address.Query().Get("next")
	}
	for referer, want := range map[string]string{
		"": order, shop.URL + order + "/link": order, shop.URL + "/cart": order, "https://example.com/desk/products": order,
		shop.URL + "/desk/products/tea_cup": "/desk/products/tea_cup", shop.URL + "/desk?page=2&lang=en": "/desk?page=2",
	} {
		assert.Equal(t, want, next(shop.Browser().Tab("Referer", referer).Post(order+"/ship")), referer)
	}
	assert.Equal(t, "/desk/orders", next(shop.Browser().Get("/desk/orders?q="+strings.Repeat("%20x%2F", 500))), "too long to carry")

	b := shop.Browser()
	const search = "/desk/orders?q=%E5%BC%A0+%26+O%27Brien"
	assert.Equal(t, search, b.Submit(filled(b.Get(search))).Path)
	for _, foreign := range []string{"//example.com/desk?x=1", "https://example.com/desk", `/\example.com?x`, "/desk/..//example.com", "?x=1", "/\t/example.com"} {
		b := shop.Browser()
		assert.Equal(t, "/desk", b.Submit(filled(b.Get("/signin?next="+url.QueryEscape(foreign)))).Path, foreign)
	}
}

func TestTheDeskHasItsOwnErrorPages(t *testing.T) {
	shop := shoptest.Start(t)
	agent := shop.Staff("agent@example.com")
	for _, path := range []string{"/desk/orders/0000-0001", "/desk/cases/9", "/desk/products/none", "/desk/nothing"} {
		page := agent.Get(path)
		assert.Equal(t, http.StatusNotFound, page.Status, path)
		assert.Contains(t, page.Words("main"), "The desk has no such", path)
		assert.Equal(t, "Back to the desk", page.Words("main [href='/desk']"), path)
		assert.Contains(t, page.Words("header"), "Sign out", path)
	}
	assert.Contains(t, agent.Get("/desk/nothing?lang=zh-CN").Words("main"), "返回客服台")
	assert.Contains(t, shop.Browser().Get("/desktop").Words("main"), "the browser or account that placed it")

	account := shop.Browser()
	enter(account, "/signup")
	refused := account.Get("/desk/products")
	assert.Contains(t, refused.Words("main"), "signed in as a shopper")
	assert.Equal(t, "Staff sign-in", account.Get(refused.Find("main .button").AttrOr("href", "")).Words("h1"))
}
