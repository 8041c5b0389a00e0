package app

import (
	"context"
	"crypto/rand"
	"net/http"
	"path/filepath"
	"time"

	"oneorder/handlers"
	"oneorder/internal/cashier"
	"oneorder/internal/stripe"
	"oneorder/internal/stripe/testprovider"
)

// Cards says how a shop takes cards. The zero value takes none.
type Cards struct {
	Stripe    stripe.Options // used if it has a key
	PublicURL string         // to which the provider sends shoppers back
	BuiltIn   bool           // the built-in test provider instead

	// The lab brings a test provider of its own, and may replace the cashier.
	Pages  http.Handler
	Teller func(*cashier.Cashier) cashier.Teller
}

// TestProviderFile holds the built-in test provider's books, in the data folder.
const TestProviderFile = "test-provider.db"

// openProvider returns the pages of the built-in provider, if that is the one.
func (s *Shop) openProvider() (pages http.Handler, err error) {
	opts, pages := s.settings.Cards.Stripe, s.settings.Cards.Pages
	if s.settings.Cards.BuiltIn {
		opts = stripe.Options{Key: "sk_test_" + rand.Text(), WebhookSecret: rand.Text(), BuiltIn: true}
		s.testProvider, err = testprovider.Open(testprovider.Options{
			File: filepath.Join(s.settings.Database.Dir, TestProviderFile), Key: opts.Key, WebhookSecret: opts.WebhookSecret,
			Clock: s.settings.Database.Clock, PagesAt: s.settings.Base + handlers.TestProviderPath,
			Notify: func(n testprovider.Notice) { s.background.Go(func() { s.deliver(n) }) },
		})
		if err != nil {
			return nil, err
		}
		opts.Transport, pages = testprovider.InProcess{Handler: s.testProvider.API()}, s.testProvider.Pages()
	}
	if opts.Key != "" {
		s.Cashier.Provider = stripe.New(opts)
	}
	s.teller = s.Cashier
	if replace := s.settings.Cards.Teller; replace != nil {
		s.teller = replace(s.Cashier)
	}
	return pages, nil
}

// deliver tries once. The shop needs no notice, so one that fails only makes it a little slower.
func (s *Shop) deliver(notice testprovider.Notice) {
	if request, err := s.testProvider.Request(context.Background(), handlers.WebhookPath, notice); err == nil {
		if reply, err := (testprovider.InProcess{Handler: s}).RoundTrip(request); err == nil {
			_ = reply.Body.Close() // it is in memory
		}
	}
}

// settlePayments has a goroutine of its own, so that a hung provider does not hold up the desk's checker.
func (s *Shop) settlePayments(ctx context.Context) {
	for seconds := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-seconds:
		}
		if err := s.teller.Work(ctx); err != nil && ctx.Err() == nil {
			s.settings.Database.Log.Warn("some payments could not be settled, and will be tried again", "error", err)
		}
	}
}
