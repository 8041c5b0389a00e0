package payments

import (
	"crypto/rand"
	"errors"
	"slices"

	"oneorder/models"
)

// AttemptState is where an attempt stands. It only moves to the right:
//
//	creating ──► open ──► ended ──► paid
//
// Money is recorded in any state, also after the shop had given the attempt up.
type AttemptState string

// The states.
const (
	AttemptCreating AttemptState = "creating" // stored, and the provider's answer is not known
	AttemptOpen     AttemptState = "open"     // its page can be paid
	AttemptEnded    AttemptState = "ended"
	AttemptPaid     AttemptState = "paid"
)

// Reason says why an attempt ended or a refund failed: one of these, or the provider's own code.
type Reason string

// The shop's own reasons.
const (
	Abandoned      Reason = "abandoned"
	SessionExpired Reason = "expired"
	ProviderFailed Reason = "provider-failed"
	ByHand         Reason = "by-hand"
)

// Attempt is one payment page at the provider. It is stored with all its parameters before the provider
// is called, so that any instance can repeat the very same call.
type Attempt struct {
	// ID is the idempotency key. An order's number would not do, since every shop gives out the same ones.
	ID string
	Page
	Cents     int64
	Currency  string
	CreatedAt models.Time

	State     AttemptState
	Reason    Reason
	SessionID string
	URL       string
	// Confirming says that the shopper seems to have paid, and the provider has not confirmed it yet.
	Confirming bool
	Charge     Charge
	ChargedAt  models.Time
}

// Page is what the caller chooses about an attempt's payment page.
type Page struct {
	Account
	Title, Locale string
	ReturnURL     string // the attempt's ID is added to it
}

// Charge is money that the provider has taken.
type Charge struct {
	ID       string // at Stripe, that of the PaymentIntent
	Cents    int64
	Currency string
}

// Exact reports whether the attempt was charged what it asked for.
func (a Attempt) Exact() bool { return a.Charge.Cents == a.Cents && a.Charge.Currency == a.Currency }

func (a Attempt) isOpen() bool { return a.State == AttemptCreating || a.State == AttemptOpen }

// inDoubt reports whether an agent has ended the attempt, and the provider has yet to agree. Its page may
// still be open, or have been paid.
func (a Attempt) inDoubt() bool { return a.Reason == ByHand && a.SessionID != "" }

func (a *Attempt) end(reason Reason) {
	a.State, a.Reason, a.URL, a.Confirming = AttemptEnded, reason, "", false
}

// Session is what the provider says of a payment page.
type Session struct {
	ID, Attempt string
	State       SessionState
	URL         string // while it is open
	Charge      Charge // once it is paid
}

// SessionState is where a session stands.
type SessionState string

// The states. A declined card leaves a session open.
const (
	Open       SessionState = "open"
	Processing SessionState = "processing" // the shopper has finished, and the money is not there yet
	Paid       SessionState = "paid"
	Expired    SessionState = "expired"
)

// Why an order cannot be paid, besides models.ErrCancelled.
var (
	ErrNotByCard  = errors.New("the order is paid on delivery")
	ErrPaid       = errors.New("the order has been paid")
	ErrTimeIsUp   = errors.New("the time to pay is over")
	ErrConfirming = errors.New("a payment is being confirmed")
)

// Payable returns nil if the shopper may pay now, and otherwise the reason why not.
func (b *Books) Payable(now models.Time) error {
	switch {
	case !b.Payment.ByCard():
		return ErrNotByCard
	case b.Status == models.StatusCancelled:
		return models.ErrCancelled
	case !b.awaitsMoney():
		return ErrPaid
	case now >= b.Deadline():
		return ErrTimeIsUp
	}
	return nil
}

// OpenAttempt returns the order's one attempt that has not ended, or nil.
func (b *Books) OpenAttempt() *Attempt { return b.find(Attempt.isOpen) }

// Attempt returns the attempt that has this ID, or nil.
func (b *Books) Attempt(id string) *Attempt {
	return b.find(func(a Attempt) bool { return a.ID == id })
}

func (b *Books) find(matches func(Attempt) bool) *Attempt {
	if i := slices.IndexFunc(b.Attempts, matches); i >= 0 {
		return &b.Attempts[i]
	}
	return nil
}

// Begin gives a payable order an attempt, unless it has an open one. So all presses of Pay share one page.
func Begin(page Page) Step {
	return func(b *Books, now models.Time) {
		if b.Payable(now) == nil && b.OpenAttempt() == nil {
			attempt := Attempt{ID: rand.Text(), Page: page, Cents: b.TotalCents, Currency: Currency, CreatedAt: now, State: AttemptCreating}
			attempt.ReturnURL += attempt.ID
			b.Attempts = append(b.Attempts, attempt)
		}
	}
}

// Abandon ends an attempt for which the provider has definitely given no page.
func Abandon(id string, reason Reason) Step {
	return func(b *Books, _ models.Time) {
		if a := b.Attempt(id); a != nil && a.State == AttemptCreating {
			a.end(reason)
		}
	}
}

// AwaitConfirmation notes that the shopper came back from paying while the provider could not be asked.
func AwaitConfirmation(id string) Step {
	return func(b *Books, _ models.Time) {
		if a := b.Attempt(id); a != nil && a.State == AttemptOpen {
			a.Confirming = true
		}
	}
}

// DenyConfirmation is for an attempt that is still open at the provider, though the shopper had claimed to
// have paid. The provider must have been asked after that claim.
func DenyConfirmation(id, url string) Step {
	return func(b *Books, _ models.Time) {
		if a := b.Attempt(id); a != nil && a.State == AttemptOpen {
			a.Confirming, a.URL = false, url
		}
	}
}

// BookSession applies what the provider says of a session to its own attempt, and to no other.
func BookSession(s Session) Step {
	return func(b *Books, now models.Time) {
		a := b.attemptFor(s)
		switch {
		case a == nil || a.State == AttemptPaid:
		case s.State == Paid:
			a.State, a.Reason, a.SessionID, a.URL, a.Confirming = AttemptPaid, "", s.ID, "", false
			a.Charge, a.ChargedAt = s.Charge, now
			b.record(models.ActionPaid, models.ByProvider, now)
			hurry(b, now)
		case s.State == Expired && (a.isOpen() || a.inDoubt()):
			a.SessionID = s.ID
			a.end(SessionExpired)
		case a.isOpen():
			a.State, a.SessionID, a.URL = AttemptOpen, s.ID, s.URL
			a.Confirming = a.Confirming || s.State == Processing // "open" may be an answer from before the payment
		}
	}
}

// attemptFor finds a session's attempt, also before the session's ID is stored. A provider that has
// forgotten a key can make a second session for one attempt. No shopper is sent there, but should it
// be paid all the same, it gets an attempt of its own.
func (b *Books) attemptFor(s Session) *Attempt {
	if known := b.find(func(a Attempt) bool { return a.SessionID == s.ID }); known != nil {
		return known
	}
	first := b.Attempt(s.Attempt)
	if first == nil || first.SessionID == "" {
		return first
	} else if s.State != Paid {
		return nil
	}
	second := Attempt{ID: rand.Text(), Page: first.Page, Cents: first.Cents, Currency: first.Currency, CreatedAt: first.CreatedAt}
	b.Attempts = append(b.Attempts, second)
	return &b.Attempts[len(b.Attempts)-1]
}
