package lab

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// Lane is a party in the sequence diagram of a run.
type Lane int

// The lanes.
const (
	Browser Lane = iota
	Shop
	Redis
	Database
	Provider
)

// Lanes lists those of the run from left to right. Redis plays no part in a payment.
func (r *Run) Lanes() []Lane {
	if r.Scenario.IsPayment() {
		return []Lane{Browser, Shop, Provider, Database}
	}
	return []Lane{Browser, Shop, Redis, Database}
}

// Event is one step of a run: an arrow between two lanes, or a note on one if From and To are the same.
type Event struct {
	Request  string // the label of the submission that it belongs to, if any
	From, To Lane
	Fault    bool // the lab caused it on purpose

	Text, Reply string // as on the wire, with random values shortened
	Note        string // a message key under "step."
	Outcome     string // what the database decided, or what the shopper was told
	Order       string // the number of the order that the outcome is about
	SQL         []string

	Act Act // what the step did, where an explanation can rest on it
	// Key is the Redis key, or the request ID that was saved, looked for or answered. It is shortened.
	Key string

	State // just after the step

	// These are for the payment grid.
	Books Books  // just after the step
	Shows string // what the order's page says of its payment, as a message key under "payment."
}

// NoteSameTrip marks a Redis command that shares the round trip of the one before it.
const NoteSameTrip = "same-trip"

// Act is what a step of a scheme really did, whatever the scheme says of it.
type Act string

// The acts.
const (
	ActLocked      Act = "locked"
	ActLockBusy    Act = "lock-busy"
	ActStored      Act = "stored"
	ActFound       Act = "found" // a key in Redis, or an order in the database
	ActTaken       Act = "taken" // a key was found and deleted in one step
	ActMissed      Act = "missed"
	ActDeleted     Act = "deleted"
	ActKept        Act = "kept"  // a delete found no key, or another's lock
	ActSaved       Act = "saved" // the database decided; Outcome says how
	ActUnavailable Act = "unavailable"
	ActAnswered    Act = "answered" // the checkout's reply, whether or not it arrived
)

// timeline collects the events of a run.
type timeline struct {
	target Target

	mu     sync.Mutex
	events []Event
	err    error // from reading the target's state; it fails the run at its end
}

func (t *timeline) record(ctx context.Context, event Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var err error
	event.State, err = t.target.State(ctx)
	t.events, t.err = append(t.events, event), errors.Join(t.err, err)
}

// soFar may be called while requests still run.
func (t *timeline) soFar() ([]Event, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.events), t.err
}

func (t *timeline) note(ctx context.Context, lane Lane, note string) {
	t.record(ctx, Event{From: lane, To: lane, Note: note})
}
