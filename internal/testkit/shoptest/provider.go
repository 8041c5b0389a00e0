package shoptest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"oneorder/handlers"
	"oneorder/internal/app"
	"oneorder/internal/clock"
	"oneorder/internal/stripe"
	"oneorder/internal/stripe/testprovider"
)

// The secrets of a Provider.
const (
	StripeKey     = "sk_test_ofTheTests"
	WebhookSecret = "whsec_ofTheTests"
)

// Provider is the test provider on a port of its own. It sends no notice until a test delivers it.
type Provider struct {
	*testprovider.Provider
	URL string
	// OnCall is called instead of the API, and is handed the API.
	OnCall Hook[func(w http.ResponseWriter, r *http.Request, api http.Handler)]

	t       testing.TB
	mu      sync.Mutex
	notices []testprovider.Notice
	calls   []string
}

// NewProvider starts one until the test ends. Its WithCards is a change for Start.
func NewProvider(t testing.TB) *Provider {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	p := &Provider{URL: server.URL, t: t}
	var err error
	p.Provider, err = testprovider.Open(testprovider.Options{
		Key: StripeKey, WebhookSecret: WebhookSecret, Clock: new(clock.Wall), PagesAt: server.URL + "/pay",
		Notify: func(n testprovider.Notice) {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.notices = append(p.notices, n)
		},
	})
	require.NoError(t, err)
	api := p.API()
	mux.Handle("/pay/", http.StripPrefix("/pay", p.Pages()))
	mux.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) {
		// Go's client would itself resend a call whose reused connection was cut.
		w.Header().Set("Connection", "close")
		p.mu.Lock()
		p.calls = append(p.calls, r.Method+" "+r.URL.Path)
		p.mu.Unlock()
		if hook := p.OnCall.current.Load(); hook != nil {
			(*hook)(w, r, api)
			return
		}
		api.ServeHTTP(w, r)
	})
	t.Cleanup(func() {
		server.Close()
		require.NoError(t, p.Close())
	})
	return p
}

// WithCards makes a shop take cards at this provider. Shoppers come back to the instance that they left.
func (p *Provider) WithCards(s *app.Settings) {
	s.Cards = app.Cards{Stripe: stripe.Options{Key: StripeKey, WebhookSecret: WebhookSecret, URL: p.URL}}
}

// Notices returns those that have come up since it was last called.
func (p *Provider) Notices() []testprovider.Notice {
	p.mu.Lock()
	defer p.mu.Unlock()
	notices := p.notices
	p.notices = nil
	return notices
}

// Deliver sends a notice to a shop, and returns the status of the reply.
func (p *Provider) Deliver(to *Shop, n testprovider.Notice) int {
	request, err := p.Request(context.Background(), to.URL+handlers.WebhookPath, n)
	require.NoError(p.t, err)
	reply, err := to.Server.Client().Do(request)
	require.NoError(p.t, err)
	defer reply.Body.Close()
	return reply.StatusCode
}

// DeliverAll sends the notices that have come up, each of which must be acknowledged.
func (p *Provider) DeliverAll(to *Shop) {
	for _, n := range p.Notices() {
		require.Equal(p.t, http.StatusOK, p.Deliver(to, n))
	}
}

// Calls counts the calls so far that start like this, such as "POST /v1/refunds".
func (p *Provider) Calls(start string) (n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, call := range p.calls {
		if strings.HasPrefix(call, start) {
			n++
		}
	}
	return n
}

// Books returns the provider's own.
func (p *Provider) Books() testprovider.Books {
	books, err := p.Provider.Books()
	require.NoError(p.t, err)
	return books
}

// Kept is what has been charged and not refunded, in cents.
func (p *Provider) Kept() (cents int64) {
	books := p.Books()
	for _, s := range books.Sessions {
		if s.Paid() {
			cents += s.Amount
		}
	}
	for _, r := range books.Refunds {
		if r.Status != "failed" {
			cents -= r.Amount
		}
	}
	return cents
}

// Settle runs the cashier's loop once, which must not fail.
func (s *Shop) Settle() {
	s.t.Helper()
	require.NoError(s.t, s.Cashier.Work(context.Background()))
}

// Payments lists how each order's money stands, oldest first.
func (d DB) Payments() []string { return d.Strings("SELECT payment FROM orders ORDER BY id") }
