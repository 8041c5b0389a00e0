// Package shopper is a scripted customer that knows the shop only through HTTP. The lab, the tests
// and the chaos run all use it.
package shopper

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// Browser keeps cookies and follows redirects, like a browser with JavaScript off.
type Browser struct {
	Site   string // such as "http://127.0.0.1:8080"
	Client *http.Client
	Header http.Header // sent with every request
}

// NewBrowser returns one with no cookies.
func NewBrowser(site string, transport http.RoundTripper) *Browser {
	return &Browser{site, &http.Client{Jar: newJar(), Transport: transport}, http.Header{}}
}

// Tab returns a browser that shares this one's cookies, and sends one more header.
func (b *Browser) Tab(header, value string) *Browser {
	tab := &Browser{b.Site, new(*b.Client), b.Header.Clone()}
	tab.Header.Set(header, value)
	return tab
}

// Deaf returns a copy with the cookies as they are now. This browser learns nothing from its replies.
func (b *Browser) Deaf() *Browser {
	deaf := &Browser{b.Site, new(*b.Client), b.Header}
	deaf.Client.Jar = b.Client.Jar.(*jar).clone()
	return deaf
}

func (b *Browser) root() *url.URL {
	root, _ := url.Parse(b.Site + "/x") // a bad site fails on its first request
	return root
}

// Get opens a path.
func (b *Browser) Get(ctx context.Context, path string) (*Page, error) {
	return b.do(ctx, http.MethodGet, b.Site+path, nil)
}

// Post sends values to a path.
func (b *Browser) Post(ctx context.Context, path string, values url.Values) (*Page, error) {
	return b.do(ctx, http.MethodPost, b.Site+path, values)
}

// Submit sends a form.
func (b *Browser) Submit(ctx context.Context, form Form) (*Page, error) {
	action, err := b.root().Parse(form.Action)
	if err != nil {
		return nil, err
	}
	return b.do(ctx, http.MethodPost, action.String(), form.Values)
}

// Add puts a product into the cart.
func (b *Browser) Add(ctx context.Context, sku string, quantity int) error {
	return b.AddOnce(ctx, rand.Text(), sku, quantity)
}

// AddOnce is Add from a named view of a page, which counts once however often it is sent.
func (b *Browser) AddOnce(ctx context.Context, press, sku string, quantity int) error {
	page, err := b.Post(ctx, "/cart", url.Values{"sku": {sku}, "quantity": {strconv.Itoa(quantity)}, "press": {press}})
	if err == nil && page.Status != http.StatusOK {
		return fmt.Errorf("adding %s to the cart gave status %d", sku, page.Status)
	}
	return err
}

// Checkout opens the checkout and types the details into its form.
func (b *Browser) Checkout(ctx context.Context, details Details) (Form, error) {
	page, err := b.Get(ctx, "/checkout")
	if err != nil {
		return Form{}, err
	}
	form := page.Form("#checkout")
	if form.Action == "" {
		return form, fmt.Errorf("the checkout gave status %d and no form", page.Status)
	}
	maps.Copy(form.Values, details.values())
	return form, nil
}

func (b *Browser) do(ctx context.Context, method, address string, values url.Values) (*Page, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(values.Encode()))
	if err != nil {
		return nil, err
	}
	request.Header = b.Header.Clone()
	if method == http.MethodPost {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := b.Client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	document, err := goquery.NewDocumentFromReader(response.Body)
	page := &Page{Document: document, Status: response.StatusCode, Header: response.Header, Path: response.Request.URL.RequestURI()}
	page.Redirect = response.Request.Response
	return page, err
}
