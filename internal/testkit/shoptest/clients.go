package shoptest

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/views"
)

// Browser is the scripted shopper, with errors turned into test failures.
type Browser struct {
	*shopper.Browser
	t testing.TB
}

// NewBrowser returns a new guest of any site.
func NewBrowser(t testing.TB, site string) Browser {
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	t.Cleanup(transport.CloseIdleConnections)
	return Browser{shopper.NewBrowser(site, transport), t}
}

// Browser returns a new guest.
func (s *Shop) Browser() Browser { return NewBrowser(s.t, s.URL) }

// At returns the same browser talking to another instance.
func (b Browser) At(site string) Browser {
	b.Browser = &shopper.Browser{Site: site, Client: b.Client, Header: b.Header}
	return b
}

// Tab returns the same browser with one more header.
func (b Browser) Tab(header, value string) Browser { return Browser{b.Browser.Tab(header, value), b.t} }

// Deaf returns a copy whose replies this browser never sees.
func (b Browser) Deaf() Browser { return Browser{b.Browser.Deaf(), b.t} }

// Get opens a path.
func (b Browser) Get(path string) *shopper.Page {
	return b.check(b.Browser.Get(context.Background(), path))
}

// Post sends pairs of names and values.
func (b Browser) Post(path string, pairs ...string) *shopper.Page {
	values := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		values.Add(pairs[i], pairs[i+1])
	}
	return b.check(b.Browser.Post(context.Background(), path, values))
}

// Submit sends a form.
func (b Browser) Submit(form shopper.Form) *shopper.Page {
	return b.check(b.Browser.Submit(context.Background(), form))
}

// Start sends a form in the background. The function that it returns waits for the page.
func (b Browser) Start(form shopper.Form) func() *shopper.Page {
	page := make(chan *shopper.Page, 1)
	go func() {
		defer close(page)
		page <- b.Submit(form)
	}()
	return func() *shopper.Page { return <-page }
}

// Fill adds one of each product to the cart, and returns the checkout form with the sample details typed in.
func (b Browser) Fill(skus ...string) shopper.Form {
	for _, sku := range skus {
		require.NoError(b.t, b.Add(context.Background(), sku, 1))
	}
	form, err := b.Checkout(context.Background(), shopper.Sample())
	require.NoError(b.t, err)
	return form
}

// Place sends a form that must make a new order, and returns its number.
func (b Browser) Place(form shopper.Form) string {
	b.t.Helper()
	page := b.Submit(form)
	require.Equal(b.t, "placed", page.Outcome(), page.Words(".notice"))
	return page.Order()
}

// Staff returns a browser signed in as a new member of staff.
func (s *Shop) Staff(email string) Browser {
	password, err := s.Accounts.AddStaff(context.Background(), email)
	require.NoError(s.t, err)
	b := s.Browser()
	require.Equal(s.t, "/desk", b.Post("/signin", "email", email, "password", password).Path)
	return b
}

// check also holds every page that any test sees to the locales.
func (b Browser) check(page *shopper.Page, err error) *shopper.Page {
	require.NoError(b.t, err)
	assert.NotContains(b.t, page.Text(), views.Missing)
	assert.NotContains(b.t, page.Text(), "%!")
	return page
}

// Together calls f n times at once, and returns the results.
func Together[T any](n int, f func(i int) T) []T {
	results, start := make([]T, n), make(chan struct{})
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() {
			<-start
			results[i] = f(i)
		})
	}
	close(start)
	all.Wait()
	return results
}
