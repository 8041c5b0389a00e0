package privateshop

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"oneorder/internal/lab/throwaway"
	"oneorder/internal/shopper"
)

// product is what every recipe orders.
const product = "mug"

// These are paths under a shop's Base that the real shop does not have.
const (
	FilledCheckout = "/checkout?filled" // the checkout with the sample details typed in
	FillPath       = "/fill"            // a POST fills the cart, and leads to FilledCheckout
)

// FillCart leaves one unit of the product in the cart of the browser that sent r. It sets that
// browser's cookies for this shop on w, and writes nothing else.
func (s *Shop) FillCart(w http.ResponseWriter, r *http.Request) {
	cookies, oneUnit := r.Cookies(), url.Values{"sku": {product}, "quantity": {"1"}}.Encode()
	for _, path := range []string{"/cart", "/cart/line"} { // the second, in case the cart had one already
		post, reply := httptest.NewRequestWithContext(r.Context(), http.MethodPost, path, strings.NewReader(oneUnit)), httptest.NewRecorder()
		post.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		for _, cookie := range cookies {
			post.AddCookie(cookie)
		}
		s.shop.ServeHTTP(reply, post)
		for _, cookie := range reply.Result().Cookies() {
			http.SetCookie(w, cookie)
			cookies = append(cookies, cookie)
		}
	}
}

// typeSample puts the sample details into the form of a checkout page.
func typeSample(page *bytes.Buffer) *bytes.Buffer {
	document, _ := goquery.NewDocumentFromReader(page) // a buffer cannot fail, and any text parses as HTML
	sample := shopper.Sample()
	document.Find("#name").SetAttr("value", sample.Name)
	document.Find("#phone").SetAttr("value", sample.Phone)
	document.Find("#address").SetText(sample.Address)
	document.Find("#country option").RemoveAttr("selected").Filter("[value="+sample.Country+"]").First().SetAttr("selected", "")
	html, _ := document.Html()
	return bytes.NewBufferString(html)
}

// orderFromOtherBrowser orders as a new guest. The log shows how that ended.
func (s *Shop) orderFromOtherBrowser() {
	browser := shopper.NewBrowser("http://localhost"+s.Base(), throwaway.Transport(s.serveOtherBrowser))
	if browser.Add(s.alive, product, 1) != nil {
		return
	}
	if form, err := browser.Checkout(s.alive, cmp.Or(s.Recipe.other, shopper.Neighbour())); err == nil {
		_, _ = browser.Submit(s.alive, form)
	}
}

type otherBrowserKey struct{}

// serveOtherBrowser calls the shop directly, and marks the request as not the tester's.
func (s *Shop) serveOtherBrowser(r *http.Request) (*http.Response, error) {
	ctx, path := context.WithValue(r.Context(), otherBrowserKey{}, true), strings.TrimPrefix(r.URL.RequestURI(), s.Base())
	inner, reply := httptest.NewRequestWithContext(ctx, r.Method, path, r.Body), httptest.NewRecorder()
	inner.Header = r.Header
	s.Serve(reply, inner)
	response := reply.Result()
	response.Request = r
	return response, nil
}
