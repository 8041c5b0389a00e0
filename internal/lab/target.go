package lab

import (
	"context"
	"errors"

	"oneorder/internal/shopper"
)

// Target is a shop that scenarios can be played against. It is all that the player knows of a shop.
type Target interface {
	// NewBrowser returns a guest whom the shop has never seen.
	NewBrowser() *shopper.Browser
	// OpenForm opens the checkout in the request's browser, and types the details into its form.
	OpenForm(ctx context.Context, r *Request, details shopper.Details, fillCart bool) (Form, error)
	// Submit sends a form, and causes the request's Hold and Fault. It returns an error if no reply came.
	Submit(ctx context.Context, r *Request, form Form) (Reply, error)
	// Apply changes the shop between two requests. It returns errors.ErrUnsupported if it cannot.
	Apply(ctx context.Context, change Change) error
	// State looks at the shop without changing it.
	State(ctx context.Context) (State, error)
	// Settle returns when the shop has saved all that it is going to. The orders are counted after it.
	Settle(ctx context.Context) error
}

// Form is an order that is filled in and ready to be sent. A target gets back only the forms that it made.
type Form interface {
	// Content is equal for two forms that send the same.
	Content() string
	// Corrected returns a copy in which the shopper has changed the address.
	Corrected(address string) Form
	// Greys reports whether the button greys out at the first click.
	Greys() bool
}

// Reply is the page on which a submission ended, as the shopper reads it.
type Reply struct {
	Failed     bool   // the server reported an error of its own, so the shopper tries again
	OnOrder    bool   // it is an order's own page
	NamesOrder bool   // it gives an order's number
	Yes        Form   // the answer, if the page asks whether a second order is meant
	Told       string // what the page says, as a message key under "told."
	Cause      string // the shop's outcome and layer, such as "replayed-receipt", if the target can see them
}

// Change is something that happens to the shop itself. Its value is its message key under "step.".
type Change string

// The changes.
const (
	ExpireLocks  Change = "lock-expires"
	FlushRedis   Change = "flush"
	StopRedis    Change = "redis-down"
	Restart      Change = "restart" // the shop comes back from a crash, after any lock has expired
	LeaveOneUnit Change = "last-unit"
	FindCases    Change = "flagged" // the support desk looks for duplicates among the orders
	KeepFirst    Change = "agent"   // an agent keeps the first order of a case, and cancels the others
)

// ErrNoCase is what a target returns for FindCases if its desk finds no duplicates.
var ErrNoCase = errors.New("the desk has no case")

// State is what a shop holds at one moment.
type State struct {
	Orders int      // those that stand, so not the cancelled ones
	Keys   []string // in Redis, shortened
}
