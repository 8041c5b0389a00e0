package shoptest

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"oneorder/internal/faults"
	"oneorder/internal/shopper"
)

// CardShop is two instances of a shop that takes cards, and their provider.
type CardShop struct {
	*Shop
	Other    *Shop
	Provider *Provider
}

// EachWithCards runs a test with a new CardShop on each backend.
func EachWithCards(t *testing.T, test func(*testing.T, CardShop)) {
	OnEachBackend(t, func(t *testing.T, backend Backend) { test(t, backend.StartWithCards(t)) })
}

// StartWithCards returns a CardShop with a database of its own.
func (b Backend) StartWithCards(t testing.TB) CardShop {
	provider := NewProvider(t)
	shop := b.Start(t, provider.WithCards)
	return CardShop{shop, shop.Twin(), provider}
}

// Jump moves the clocks of both instances.
func (s CardShop) Jump(d time.Duration) {
	s.Shop.Jump(d)
	s.Other.Jump(d)
}

// SettleAfter lets time pass, and then runs the loops of both instances at once.
func (s CardShop) SettleAfter(d time.Duration) {
	s.Jump(d)
	Together(2, func(i int) bool {
		[]*Shop{s.Shop, s.Other}[i].Settle()
		return true
	})
}

// CardOrder is a card order, with its shopper and the provider's session to which the checkout led.
type CardOrder struct {
	Browser
	Number, Session string
}

// OrderByCard sends a form with the card chosen. Session is empty if no payment page came.
func (b Browser) OrderByCard(form shopper.Form) CardOrder {
	b.t.Helper()
	page := b.Submit(form.With("payment", "card"))
	order := CardOrder{b, page.Order(), SessionOf(page)}
	if order.Session != "" {
		_, order.Number, _ = strings.Cut(page.Words("h1"), " ")
	}
	require.NotEmpty(b.t, order.Number, page.Words("main"))
	return order
}

// CardOrder is a new guest's order of one product.
func (s CardShop) CardOrder(sku string) CardOrder {
	b := s.Browser()
	return b.OrderByCard(b.Fill(sku))
}

// PaidOrder is CardOrder, paid and known to be.
func (s CardShop) PaidOrder(sku string) CardOrder {
	order := s.CardOrder(sku)
	require.Equal(s.t, "paid", StageOf(s.Provider.Press(order.Browser, order.Session, "pay")))
	s.Provider.Notices()
	return order
}

// Path is that of the order's page.
func (o CardOrder) Path() string { return "/orders/" + o.Number }

// PressPay presses the button on the order's page.
func (o CardOrder) PressPay() *shopper.Page { return o.Post(o.Path() + "/pay") }

// Cancel cancels the order as its shopper.
func (o CardOrder) Cancel() *shopper.Page { return o.Post(o.Path() + "/cancel") }

// Stage is what the order's page says of its payment.
func (o CardOrder) Stage() string { return StageOf(o.Get(o.Path())) }

// StageOf is what a page says of a payment.
func StageOf(page *shopper.Page) string {
	return page.Find("[data-payment]").AttrOr("data-payment", "")
}

// SessionOf is the session whose payment page this is, if it is one.
func SessionOf(page *shopper.Page) string {
	return page.Find("[data-session]").AttrOr("data-session", "")
}

// Press presses "pay" or "decline" on a session's page, and follows the provider back to the shop.
func (p *Provider) Press(b Browser, session, button string) *shopper.Page {
	return b.At(p.URL).Post("/pay/"+session, "card", button)
}

// Charge pays a session as a shopper who never comes back to the shop.
func (p *Provider) Charge(session string) {
	paid, err := p.Pay(session)
	require.NoError(p.t, err)
	require.True(p.t, paid.Paid(), "the session is %s", paid.Status)
}

// OnNext steps into the next call that starts like this, such as "POST /v1/refunds".
func (p *Provider) OnNext(start string, instead func(w http.ResponseWriter, r *http.Request, api http.Handler)) {
	var done atomic.Bool
	p.OnCall.Set(func(w http.ResponseWriter, r *http.Request, api http.Handler) {
		if strings.HasPrefix(r.Method+" "+r.URL.Path, start) && done.CompareAndSwap(false, true) {
			instead(w, r, api)
		} else {
			api.ServeHTTP(w, r)
		}
	})
}

// LoseReply lets the provider act, and cuts the connection.
func LoseReply(_ http.ResponseWriter, r *http.Request, api http.Handler) {
	api.ServeHTTP(httptest.NewRecorder(), r)
	faults.HangUp()
}

// Down cuts the connection before the provider acts.
func Down(http.ResponseWriter, *http.Request, http.Handler) { faults.HangUp() }

// HoldReply lets the provider act, and keeps its reply at the gate.
func HoldReply(gate *Gate) func(http.ResponseWriter, *http.Request, http.Handler) {
	return func(w http.ResponseWriter, r *http.Request, api http.Handler) {
		reply := httptest.NewRecorder()
		api.ServeHTTP(reply, r)
		gate.Pass()
		faults.Deliver(w, reply)
	}
}

// RewriteReply lets the provider act, and changes some text in its reply.
func RewriteReply(from, to string) func(http.ResponseWriter, *http.Request, http.Handler) {
	return func(w http.ResponseWriter, r *http.Request, api http.Handler) {
		reply := httptest.NewRecorder()
		api.ServeHTTP(reply, r)
		reply.Body = bytes.NewBufferString(strings.ReplaceAll(reply.Body.String(), from, to))
		faults.Deliver(w, reply)
	}
}

// Refuse answers with an error in Stripe's form, and does not act.
func Refuse(status int, code string) func(http.ResponseWriter, *http.Request, http.Handler) {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error": {"type": "api_error", "code": %q, "message": "It did not work with %s."}}`, code, StripeKey)
	}
}

// ReplayFailure answers as Stripe does under a key whose first call failed with status 500.
func ReplayFailure(w http.ResponseWriter, r *http.Request, api http.Handler) {
	w.Header().Set("Idempotent-Replayed", "true")
	Refuse(http.StatusInternalServerError, "")(w, r, api)
}
