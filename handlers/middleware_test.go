package handlers_test

import (
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
)

func TestPostsFromOtherSitesAreRefused(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	form := b.Fill("mug")
	assert.Equal(t, http.StatusForbidden, b.Tab("Sec-Fetch-Site", "cross-site").Submit(form).Status)
	assert.Equal(t, http.StatusForbidden, b.Tab("Origin", "https://example.com").Submit(form).Status)
	assert.Zero(t, shop.Orders())
	b.Tab("Origin", shop.URL).Place(form)
}

func TestALargeBodyIsRefusedWithItsLimit(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	page := b.Submit(b.Fill("mug").With("note", strings.Repeat("a", 64<<10)))
	assert.Equal(t, http.StatusRequestEntityTooLarge, page.Status)
	assert.Contains(t, page.Words("main"), "64 KiB")

	for _, path := range []string{"/checkout", "/api/v1/tokens"} { // with no Content-Length
		response, err := http.Post(shop.URL+path, "application/x-www-form-urlencoded", io.MultiReader(strings.NewReader(strings.Repeat("a", 65<<10))))
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, http.StatusRequestEntityTooLarge, response.StatusCode, path)
	}
}

func TestPagesAreStrictAndLoadNothingFromElsewhere(t *testing.T) {
	b := shoptest.Start(t).Browser()
	b.Fill("mug")
	for _, path := range []string{"/", "/products/mug", "/cart", "/checkout", "/orders", "/signin", "/nothing"} {
		page := b.Get(path)
		assert.Contains(t, page.Header.Get("Content-Security-Policy"), "default-src 'self';")
		assert.Contains(t, page.Header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
		assert.Zero(t, page.Find("[style], style, script:not([src])").Length())
		page.Find("[src], link[href]").Each(func(_ int, s *goquery.Selection) {
			asset := b.Get(s.AttrOr("src", s.AttrOr("href", "")))
			assert.Equal(t, http.StatusOK, asset.Status, asset.Path)
			assert.Contains(t, asset.Header.Get("Cache-Control"), "immutable")
		})
	}
	for _, path := range []string{"/static/", "/static/products", "/static/static.go", "/static/%2e%2e/go.mod"} {
		assert.Equal(t, http.StatusNotFound, b.Get(path).Status, path)
	}
	assert.True(t, strings.HasPrefix(b.Get("//example.com/").Find("nav a[lang]").AttrOr("href", ""), "/example.com"))
}

func behind(cidr string, rateLimit float64) func(*app.Settings) {
	return func(s *app.Settings) {
		_, proxy, _ := net.ParseCIDR(cidr)
		s.Proxies, s.RateLimit = []*net.IPNet{proxy}, rateLimit
	}
}

func TestCookiesOutliveTheBrowserAndAreSecureBehindAnyProxyThatEndsTLS(t *testing.T) {
	for proto, secure := range map[string]bool{"https": true, "http": false} {
		b := shoptest.Start(t).Browser().Tab("X-Forwarded-Proto", proto)
		cookies := b.Post("/cart", "sku", "mug", "quantity", "1").Redirect.Cookies()
		require.NotEmpty(t, cookies)
		for _, cookie := range cookies {
			assert.True(t, cookie.HttpOnly)
			assert.Equal(t, http.SameSiteLaxMode, cookie.SameSite)
			assert.Greater(t, cookie.MaxAge, 300*24*3600)
			assert.Equal(t, secure, cookie.Secure)
		}
	}
}

func TestTheRateLimitSeesTheRealClientOnlyThroughATrustedProxy(t *testing.T) {
	for proxy, secondClient := range map[string]int{"127.0.0.1/32": http.StatusOK, "192.0.2.1/32": http.StatusTooManyRequests} {
		b := shoptest.Start(t, behind(proxy, 0.001)).Browser()
		assert.Equal(t, http.StatusOK, b.Tab("X-Forwarded-For", "203.0.113.1").Get("/").Status)
		page := b.Tab("X-Forwarded-For", "198.51.100.9, 203.0.113.1").Get("/") // the first address is the client's own claim
		assert.Equal(t, http.StatusTooManyRequests, page.Status)
		assert.Equal(t, "1", page.Header.Get("Retry-After"))
		assert.Equal(t, secondClient, b.Tab("X-Forwarded-For", "203.0.113.2").Get("/").Status)
		assert.Equal(t, http.StatusOK, b.Get("/healthz").Status)
	}
}

func TestTheLogHoldsNothingPersonal(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		b.Place(form)
		shop.Staff("agent@example.com").Get("/desk/orders?q=900123")
		shop.Exec("ALTER TABLE order_lines RENAME TO away")
		assert.Equal(t, http.StatusServiceUnavailable, b.Get("/orders").Status)

		assert.Contains(t, shop.Log(), "outcome=placed")
		assert.Contains(t, shop.Log(), "a request failed")
		for _, secret := range []string{"900123", "High St", "Sample", "example.com", "127.0.0.1", form.Values.Get("request_id")[:26]} {
			assert.NotContains(t, shop.Log(), secret)
		}
	})
}

func TestReadyFollowsTheDatabase(t *testing.T) {
	shop := shoptest.Start(t)
	b := shop.Browser()
	assert.Equal(t, http.StatusOK, b.Get("/readyz").Status)
	shop.Exec("ALTER TABLE settings RENAME TO away")
	assert.Equal(t, http.StatusServiceUnavailable, b.Get("/readyz").Status)
	assert.Equal(t, http.StatusOK, b.Get("/healthz").Status)
}

func TestNoRequestGetsAPageMuchLargerThanItself(t *testing.T) {
	shop := shoptest.Start(t)
	b, stranger := shop.Browser(), shop.Browser()
	form := b.Fill("mug")
	for name, row := range map[string]struct {
		page   *shopper.Page
		status int
		words  string
	}{
		"many lines":             {stranger.Post("/checkout", "lines", strings.Repeat("a:1:1|", 5000)+"a:1:1"), 422, "at most 50 lines"},
		"many lines, and signed": {b.Submit(form.With("lines", strings.Repeat("a:1:1|", 50)+"a:1:1")), 422, "at most 50 lines"},
		"one long line":          {b.Submit(form.With("lines", strings.Repeat("'", 20000)+":1:1")), 422, "at most 50 lines"},
		"a stranger's typing":    {stranger.Post("/checkout", "note", strings.Repeat("'", 20000)), 400, "no longer valid"},
		"a long URL":             {stranger.Get("/?page=2&x=" + strings.Repeat("'", 50000)), 414, "4 KiB"},
	} {
		assert.Equal(t, row.status, row.page.Status, name)
		assert.Contains(t, row.page.Words("main"), row.words, name)
		html, err := row.page.Html()
		require.NoError(t, err)
		assert.Less(t, len(html), 4096, name)
	}
}
