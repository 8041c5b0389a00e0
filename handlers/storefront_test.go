package handlers_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/checkout"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
)

func TestOrdersAreTheirOwnersAloneAndArePaged(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b, stranger := shop.Browser(), shop.Browser()
		var numbers []string
		for i := range 22 {
			numbers = append([]string{b.Place(b.Fill("mug").With("address", "Flat "+strconv.Itoa(i)))}, numbers...)
		}
		texts := func(page *shopper.Page) []string {
			return page.Find(".orders .number").Map(func(_ int, s *goquery.Selection) string { return s.Text() })
		}
		first := b.Get("/orders")
		second := b.Get(first.Find("[rel=next]").AttrOr("href", ""))
		assert.Equal(t, numbers[:20], texts(first))
		assert.Equal(t, numbers[20:], texts(second))
		assert.Zero(t, second.Find("[rel=next]").Length())
		assert.Contains(t, b.Get("/checkout").Words("main"), numbers[0])

		for range 2 { // before and after the stranger has a cookie
			assert.Empty(t, texts(stranger.Get("/orders")))
			assert.Equal(t, http.StatusNotFound, stranger.Get("/orders/"+numbers[0]).Status)
			assert.Equal(t, http.StatusNotFound, stranger.Post("/orders/"+numbers[0]+"/cancel").Status)
			stranger.Fill("mug")
		}
		assert.NotContains(t, shop.Statuses(), "cancelled")
	})
}

func TestTheLanguageGoesByTheBrowserAndThenByTheSwitch(t *testing.T) {
	shop := shoptest.Start(t)
	language := func(page *shopper.Page) string { return page.Find("html").AttrOr("lang", "") }
	for accepted, want := range map[string]string{
		"": "en", "zh-CN,zh;q=0.9,en;q=0.8": "zh-CN", "zh-TW": "zh-CN", "fr, zh;q=0.5, en;q=0.6": "en", "de": "en", ";;;": "en",
	} {
		assert.Equal(t, want, language(shop.Browser().Tab("Accept-Language", accepted).Get("/")), accepted)
	}
	b := shop.Browser().Tab("Accept-Language", "en-GB")
	require.NoError(t, b.Add(t.Context(), "mug", 1))
	assert.Equal(t, "GB", b.Get("/checkout").Form("#checkout").Values.Get("country"))
	b.Get(b.Get("/orders").Find("nav a[lang]").AttrOr("href", ""))
	page := b.Get("/checkout")
	assert.Equal(t, "确认订单", page.Words("h1"))
	assert.Equal(t, "CN", page.Form("#checkout").Values.Get("country"))
}

func TestShoppersNeverReadTheJargon(t *testing.T) {
	b := shoptest.Start(t).Browser()
	form := b.Fill("mug")
	for _, page := range []*shopper.Page{b.Get("/checkout"), b.Submit(form), b.Submit(form), b.Submit(form.With("note", "x")), b.Submit(b.Fill("mug"))} {
		assert.NotRegexp(t, `\b(token|lock|idempoten)`, strings.ToLower(page.Text()))
	}
}

func TestATextbookSchemeAnswersInPlaceUnderABanner(t *testing.T) {
	shop := shoptest.Start(t, func(s *app.Settings) { s.Scheme = checkout.SchemeNamed("none") })
	b := shop.Browser()
	form := b.Fill("mug")
	assert.NotEqual(t, form.Values.Get("request_id"), b.Fill().Values.Get("request_id"))
	page := b.Submit(form)
	assert.Nil(t, page.Redirect)
	assert.NotContains(t, page.Header.Get("Cache-Control"), "no-store")
	assert.Contains(t, page.Words(".banner"), "none")
	assert.NotEqual(t, page.Order(), b.Place(form))
	assert.Equal(t, 2, shop.Int("SELECT count(*) FROM orders WHERE request_id IS NULL"))

	api := newApp(t, shop) // the API keeps the shop's own scheme
	assert.Equal(t, api.place("k", mug()).Body, api.place("k", mug()).Body)
}
