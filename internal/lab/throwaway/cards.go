package throwaway

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/http/httptest"

	"gorm.io/gorm"

	"oneorder/handlers"
	"oneorder/internal/lab/cashiers"
	"oneorder/internal/stripe"
	"oneorder/internal/stripe/testprovider"
)

// Cards makes a shop take cards at a test provider of its own, for direct local requests only.
type Cards struct {
	Cashier *cashiers.Cashier
	// Call is the network between the shop and the provider, which it reaches through api.
	Call func(r *http.Request, api http.RoundTripper) (*http.Response, error)
	// Notify is handed each notice. None reaches the shop but through Deliver.
	Notify func(testprovider.Notice)

	// Open fills these in for the Builder.
	Stripe stripe.Options
	Pages  http.Handler
}

// ErrNoReply is what a Call returns for a call or a reply that it loses.
var ErrNoReply = errors.New("connection reset")

// Transport makes a function an http.RoundTripper.
type Transport func(*http.Request) (*http.Response, error)

// RoundTrip calls it.
func (t Transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

// openProvider returns nil for a shop that takes no cards.
func openProvider(opts Options) (*testprovider.Provider, error) {
	cards := opts.Cards
	if cards == nil {
		return nil, nil
	}
	key, secret := "sk_test_"+rand.Text(), rand.Text()
	provider, err := testprovider.Open(testprovider.Options{
		Key: key, WebhookSecret: secret, Clock: opts.Clock, PagesAt: opts.Base + handlers.TestProviderPath, Notify: cards.Notify,
	})
	if err != nil {
		return nil, err
	}
	api := testprovider.InProcess{Handler: provider.API()}
	network := Transport(func(r *http.Request) (*http.Response, error) { return cards.Call(r, api) })
	cards.Stripe, cards.Pages = stripe.Options{Key: key, WebhookSecret: secret, BuiltIn: true, Transport: network}, provider.Pages()
	return provider, nil
}

func (s *Shop) closeProvider() error {
	if s.Provider == nil {
		return nil
	}
	return s.Provider.Close()
}

// Deliver sends a notice to the shop's webhook, and returns the status of the reply.
func (s *Shop) Deliver(ctx context.Context, notice testprovider.Notice) (int, error) {
	request, err := s.Provider.Request(ctx, handlers.WebhookPath, notice)
	if err != nil {
		return 0, err
	}
	reply := httptest.NewRecorder()
	s.ServeHTTP(reply, request)
	return reply.Code, nil
}

// DeliverToCrash approximates a shop that dies while it books a notice. The order's history is out of
// reach meanwhile, so the transaction that books the money fails at its last statement, and stores nothing.
func (s *Shop) DeliverToCrash(ctx context.Context, notice testprovider.Notice) (int, error) {
	rename := func(from, to string) error {
		return s.Store.DB.Write(ctx, "staging a crash", func(tx *gorm.DB) error { return tx.Exec("ALTER TABLE " + from + " RENAME TO " + to).Error })
	}
	if err := rename("order_events", "out_of_reach"); err != nil {
		return 0, err
	}
	status, err := s.Deliver(ctx, notice)
	return status, errors.Join(err, rename("out_of_reach", "order_events"))
}

// ExpirePages has the provider close the pages whose day is over, which it does only when it looks at one.
func (s *Shop) ExpirePages() error {
	books, err := s.Provider.Books()
	for _, session := range books.Sessions {
		_, lookErr := s.Provider.Session(session.ID)
		err = errors.Join(err, lookErr)
	}
	return err
}
