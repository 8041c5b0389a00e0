package lab

import (
	"context"
	"errors"
	"strings"
	"sync"

	"oneorder/models"
)

// Lane is a party in the sequence diagram.
type Lane int

// The lanes, from left to right.
const (
	Browser Lane = iota
	Shopfront
	Redis
	Database
)

// Event is one step of a run: an arrow, or a note if From and To are the same.
type Event struct {
	Request  string // its label, if it belongs to a submission
	From, To Lane
	Fault    bool

	Text, Reply string // as on the wire, with random values shortened
	Note        string // a message key, under "step."
	Outcome     models.Outcome
	Order       models.OrderID
	SQL         []string

	// The state after the step.
	Keys   []string
	Orders int
}

// recorder gathers the SQL of whichever request is moving, and the first error in taking a snapshot.
type recorder struct {
	mu     sync.Mutex
	moving *request
	sql    []string
	err    error
}

func (p *player) moves(r *request) (before *request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before, p.moving, p.sql = p.moving, r, nil
	return before
}

func (p *player) tapSQL(statement string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.moving != nil {
		p.moving.cost.SQL++
		p.sql = append(p.sql, strings.Join(strings.Fields(statement), " "))
	}
}

func (p *player) record(r *request, event Event) {
	if r.quiet {
		return
	}
	if event.Request = r.as; event.To == Database && event.From == Shopfront {
		p.mu.Lock()
		event.SQL = p.sql
		p.mu.Unlock()
	}
	defer p.moves(p.moves(nil)) // the snapshot's own query is nobody's cost
	var keysErr, ordersErr error
	event.Keys, keysErr = p.keys.list()
	event.Orders, ordersErr = p.Store.StandingOrders(context.Background(), 0)

	p.mu.Lock()
	defer p.mu.Unlock()
	p.run.Events, p.err = append(p.run.Events, event), errors.Join(p.err, keysErr, ordersErr)
}

func (p *player) note(lane Lane, note string) {
	p.record(new(request), Event{From: lane, To: lane, Note: note})
}

func (p *player) fault(lane Lane, note string) {
	p.record(new(request), Event{From: lane, To: lane, Note: note, Fault: true})
}
