// Package stripe is the shop's few calls to Stripe, through stripe-go, in the terms of package payments.
// It creates, reads and expires Checkout Sessions, creates and lists refunds, and lists disputes. Package
// testprovider, below it, answers the same calls with no account and no network.
package stripe

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	stripego "github.com/stripe/stripe-go/v85"

	"oneorder/models/payments"
)

// Options says how to reach the provider.
type Options struct {
	Key, WebhookSecret string
	URL                string            // of a stand-in; empty for Stripe itself
	BuiltIn            bool              // the stand-in is the built-in test provider
	Transport          http.RoundTripper // nil for the network
}

// Client is safe for concurrent use. It never repeats a call, and a call lasts as long as its context allows.
type Client struct {
	Account payments.Account
	// PageOrigin is where the provider's payment pages are expected to be.
	PageOrigin string
	// OnCall, if it is set before the first call, is told how each ended.
	OnCall func(error)

	sessions      sessionCalls
	refunds       refundCalls
	disputes      disputeCalls
	webhookSecret string
	slots         chan struct{}
}

// These interfaces are all of Stripe's API that the shop uses. If Client held stripe-go's whole
// client, Go would compile the code for its hundred kinds of list again in each package that uses this one.
type (
	sessionCalls interface {
		Create(context.Context, *stripego.CheckoutSessionCreateParams) (*stripego.CheckoutSession, error)
		Retrieve(context.Context, string, *stripego.CheckoutSessionRetrieveParams) (*stripego.CheckoutSession, error)
		Expire(context.Context, string, *stripego.CheckoutSessionExpireParams) (*stripego.CheckoutSession, error)
	}
	refundCalls interface {
		Create(context.Context, *stripego.RefundCreateParams) (*stripego.Refund, error)
		List(context.Context, *stripego.RefundListParams) *stripego.V1List[*stripego.Refund]
	}
	disputeCalls interface {
		List(context.Context, *stripego.DisputeListParams) *stripego.V1List[*stripego.Dispute]
	}
)

// MaxCalls is how many calls may be under way at once, so that a hung provider holds few connections.
const MaxCalls = 32

// slotWait is how long a call waits for one of those to end.
const slotWait = time.Second

// New makes no call.
func New(opts Options) *Client {
	c := &Client{
		Account:    payments.Account{Provider: payments.Stripe, Live: IsLive(opts.Key)},
		PageOrigin: "https://checkout.stripe.com", webhookSecret: opts.WebhookSecret, slots: make(chan struct{}, MaxCalls),
	}
	if opts.Transport == nil {
		network := http.DefaultTransport.(*http.Transport).Clone()
		network.MaxIdleConnsPerHost, network.MaxConnsPerHost = MaxCalls, MaxCalls
		opts.Transport = network
	}
	config := &stripego.BackendConfig{
		HTTPClient: &http.Client{Transport: opts.Transport}, MaxNetworkRetries: new(int64(0)), EnableTelemetry: new(false),
		LeveledLogger: &stripego.LeveledLogger{Level: stripego.LevelNull},
	}
	if opts.BuiltIn {
		c.Account.Provider, c.PageOrigin = payments.BuiltIn, "" // the shop serves its pages
	} else if opts.URL != "" {
		c.Account.Provider, c.PageOrigin, config.URL = payments.StandIn, Origin(opts.URL), &opts.URL
	}
	api := stripego.NewClient(opts.Key, stripego.WithBackends(stripego.NewBackendsWithConfig(config)))
	c.sessions, c.refunds, c.disputes = api.V1CheckoutSessions, api.V1Refunds, api.V1Disputes
	return c
}

// IsLive reports whether a key moves real money.
func IsLive(key string) bool { return strings.Contains(key, "_live_") }

// Origin returns the scheme and the host of a web address, or nothing for any other text.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// PaidMark is added to an attempt's return URL for a shopper who has paid.
const PaidMark = "paid"

// CreateSession asks for an attempt's payment page, under an idempotency key. It sends no expires_at:
// Stripe wants that at least 30 minutes ahead, and a repeat must have the very same parameters.
// It names no payment methods either, because the versions of the API differ in how that is done.
func (c *Client) CreateSession(ctx context.Context, key string, a payments.Attempt) (payments.Session, error) {
	params := &stripego.CheckoutSessionCreateParams{
		Mode: new("payment"), ClientReferenceID: &a.ID, Locale: &a.Locale,
		SuccessURL: new(a.ReturnURL + "?" + PaidMark + "=1"), CancelURL: &a.ReturnURL,
		LineItems: []*stripego.CheckoutSessionCreateLineItemParams{{
			Quantity: new(int64(1)),
			PriceData: &stripego.CheckoutSessionCreateLineItemPriceDataParams{
				Currency: &a.Currency, UnitAmount: &a.Cents,
				ProductData: &stripego.CheckoutSessionCreateLineItemPriceDataProductDataParams{Name: &a.Title},
			},
		}},
	}
	params.SetIdempotencyKey(key)
	return sessionOf(c.call(ctx, func() (*stripego.CheckoutSession, error) { return c.sessions.Create(ctx, params) }))
}

// Session fetches a session as it is now.
func (c *Client) Session(ctx context.Context, id string) (payments.Session, error) {
	return sessionOf(c.call(ctx, func() (*stripego.CheckoutSession, error) { return c.sessions.Retrieve(ctx, id, nil) }))
}

// ExpireSession closes a session's page for good. The provider refuses this unless the session is open.
func (c *Client) ExpireSession(ctx context.Context, id string) (payments.Session, error) {
	return sessionOf(c.call(ctx, func() (*stripego.CheckoutSession, error) { return c.sessions.Expire(ctx, id, nil) }))
}

func sessionOf(s *stripego.CheckoutSession, err error) (payments.Session, error) {
	if err != nil {
		return payments.Session{}, err
	}
	session := payments.Session{ID: s.ID, Attempt: s.ClientReferenceID}
	switch paid := s.PaymentStatus == stripego.CheckoutSessionPaymentStatusPaid; {
	case s.ID == "":
		return session, errUnreadable
	case paid && s.PaymentIntent != nil && s.PaymentIntent.ID != "":
		session.State, session.Charge = payments.Paid, payments.Charge{ID: s.PaymentIntent.ID, Cents: s.AmountTotal, Currency: string(s.Currency)}
	case paid, s.Status == stripego.CheckoutSessionStatusComplete:
		session.State = payments.Processing
	case s.Status == stripego.CheckoutSessionStatusExpired:
		session.State = payments.Expired
	case s.Status == stripego.CheckoutSessionStatusOpen && Origin(s.URL) != "":
		session.State, session.URL = payments.Open, s.URL
	default:
		return session, errUnreadable
	}
	return session, nil
}

// Refund gives back all that is left of a charge, under an idempotency key.
func (c *Client) Refund(ctx context.Context, key, chargeID string) (payments.Outcome, error) {
	params := &stripego.RefundCreateParams{PaymentIntent: &chargeID}
	params.SetIdempotencyKey(key)
	refund, err := c.call(ctx, func() (*stripego.Refund, error) { return c.refunds.Create(ctx, params) })
	if err != nil {
		return payments.Outcome{}, err
	} else if refund.ID == "" {
		return payments.Outcome{}, errUnreadable
	}
	return outcomeOf(refund), nil
}

// Refunds lists a charge's refunds, oldest first.
func (c *Client) Refunds(ctx context.Context, chargeID string) ([]payments.Outcome, error) {
	return c.call(ctx, func() (outcomes []payments.Outcome, err error) {
		for refund, err := range c.refunds.List(ctx, &stripego.RefundListParams{PaymentIntent: &chargeID}).All(ctx) {
			if err != nil {
				return nil, err
			} else if refund.ID == "" {
				return nil, errUnreadable
			}
			outcomes = append(outcomes, outcomeOf(refund))
		}
		slices.Reverse(outcomes)
		return outcomes, nil
	})
}

func outcomeOf(r *stripego.Refund) payments.Outcome {
	outcome := payments.Outcome{ProviderID: r.ID, Cents: r.Amount, State: payments.RefundPending}
	switch r.Status {
	case stripego.RefundStatusSucceeded:
		outcome.State = payments.RefundSucceeded
	case stripego.RefundStatusFailed, stripego.RefundStatusCanceled:
		outcome.State, outcome.Reason = payments.RefundFailed, payments.Reason(cmp.Or(string(r.FailureReason), string(r.Status)))
	}
	return outcome
}

// Disputed reports whether the shopper's bank has taken a charge's money back, or may yet. Only a
// dispute that the shop has won, or an inquiry that has closed, is known to leave the money with the shop.
func (c *Client) Disputed(ctx context.Context, chargeID string) (bool, error) {
	return c.call(ctx, func() (bool, error) {
		for dispute, err := range c.disputes.List(ctx, &stripego.DisputeListParams{PaymentIntent: &chargeID}).All(ctx) {
			if err != nil {
				return false, err
			} else if dispute.Status != stripego.DisputeStatusWon && dispute.Status != stripego.DisputeStatusWarningClosed {
				return true, nil
			}
		}
		return false, nil
	})
}

func (c *Client) call[T any](ctx context.Context, send func() (T, error)) (result T, err error) {
	if c.OnCall != nil {
		defer func() { c.OnCall(err) }()
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-time.After(slotWait):
		return result, errCrowded
	case <-ctx.Done():
		return result, errCrowded
	}
	defer func() {
		// stripe-go panics on some replies, such as a list with null in it. In the cashier's loop that would end the shop.
		if recover() != nil {
			err = errUnreadable
		}
	}()
	result, err = send()
	return result, classify(err)
}
