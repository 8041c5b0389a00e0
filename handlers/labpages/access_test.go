package labpages_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/app"
	"oneorder/internal/testkit/shoptest"
)

type change func(*http.Request)

func host(name string) change    { return func(r *http.Request) { r.Host = name } }
func peer(address string) change { return func(r *http.Request) { r.RemoteAddr = address } }
func header(name string) change  { return func(r *http.Request) { r.Header.Set(name, "127.0.0.1") } }

// cameFrom is what a browser says of the page that led to a request.
func cameFrom(header, page, site string) change {
	return func(r *http.Request) {
		r.Header.Set(header, page)
		r.Header.Set("Sec-Fetch-Site", site)
	}
}

// askLocally sends a request as a local browser would, but for one change.
func askLocally(shop *shoptest.Shop, method, path string, change change) *httptest.ResponseRecorder {
	r, reply := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	r.Host, r.RemoteAddr = "127.0.0.1:8080", "127.0.0.1:50000"
	change(r)
	shop.ServeHTTP(reply, r)
	return reply
}

// assertLab asks for each kind of the lab's routes, and for the link to it.
func assertLab(t *testing.T, served bool, shop *shoptest.Shop, privateBase string, change change) {
	t.Helper()
	for path, method := range map[string]string{"/lab": http.MethodGet, "/lab/hand": http.MethodPost, privateBase + "/desk": http.MethodGet} {
		assert.Equal(t, served, askLocally(shop, method, path, change).Code != http.StatusNotFound, path)
	}
	home := askLocally(shop, http.MethodGet, "/", change)
	assert.Equal(t, http.StatusOK, home.Code)
	assert.Equal(t, served, strings.Contains(home.Body.String(), `href="/lab"`), "the link")
}

func TestTheLabAnswersOnlyDirectLocalRequestsUnlessItIsPublic(t *testing.T) {
	local := shoptest.Start(t, shoptest.WithLab(t))
	public := shoptest.Start(t, shoptest.WithLab(t), func(s *app.Settings) { s.PublicLab = true })
	base := func(shop *shoptest.Shop) string {
		return strings.TrimPrefix(openPrivateShop(t, shop, "none").shop.Site, shop.URL)
	}
	localBase, publicBase := base(local), base(public)

	for name, c := range map[string]struct {
		change change
		direct bool
	}{
		"localhost":                  {host("LocalHost:8080"), true},
		"no port":                    {host("127.0.0.1"), true},
		"IPv6 host":                  {host("[::1]:8080"), true},
		"IPv6 peer":                  {peer("[::1]:50000"), true},
		"another machine":            {peer("192.0.2.1:50000"), false},
		"a rebound name":             {host("shop.example:8080"), false},
		"a name like localhost":      {host("localhost.shop.example"), false},
		"a name like an address":     {host("127.0.0.1.shop.example"), false},
		"no host":                    {host(""), false},
		"Forwarded":                  {header("Forwarded"), false},
		"X-Forwarded-For":            {header("X-Forwarded-For"), false},
		"X-Forwarded-Host":           {header("X-Forwarded-Host"), false},
		"X-Real-IP":                  {header("X-Real-IP"), false},
		"Via":                        {header("Via"), false},
		"an old nginx":               {func(r *http.Request) { r.Proto, r.ProtoMinor = "HTTP/1.0", 0 }, false},
		"a page of the shop":         {cameFrom("Referer", "http://localhost:8080/cart", "same-origin"), true},
		"a silent proxy":             {cameFrom("Referer", "https://shop.example/cart", "same-origin"), false},
		"a silent proxy, no Referer": {cameFrom("Origin", "https://shop.example", "same-origin"), false},
		"a silent proxy without TLS": {cameFrom("Referer", "http://shop.example/cart", ""), false},
	} {
		t.Run(name, func(t *testing.T) {
			assertLab(t, c.direct, local, localBase, c.change)
			assertLab(t, true, public, publicBase, c.change)
		})
	}
}

func TestALinkOnAnotherSiteOpensTheLocalLab(t *testing.T) {
	shop := shoptest.Start(t, shoptest.WithLab(t))
	reply := askLocally(shop, http.MethodGet, "/lab", cameFrom("Referer", "https://manual.example/", "cross-site"))
	assert.Equal(t, http.StatusOK, reply.Code)
}
