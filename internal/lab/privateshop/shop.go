// Package privateshop gives a tester a shop of their own to break by hand. Here a person takes the
// place of the lab's player: switches cause the faults, and a log shows each submission.
package privateshop

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"oneorder/internal/checkout"
	"oneorder/internal/clock"
	"oneorder/internal/faults"
	"oneorder/internal/lab"
	"oneorder/internal/lab/throwaway"
	"oneorder/models"
)

// Shop is one private shop. It is safe for concurrent use.
type Shop struct {
	ID     string
	Scheme *checkout.Scheme

	shop        *throwaway.Shop
	clock       clock.Wall
	lastExample models.OrderID // later orders are the tester's own
	tester      string
	opened      time.Time
	idle        *time.Timer     // closes the shop
	users       sync.WaitGroup  // the requests that closing must wait for
	alive       context.Context // ends when the shop begins to close
	end         context.CancelFunc

	mu       sync.Mutex
	version  int
	switches map[Switch]bool
	arrivals []*Arrival
	count    int                  // of all arrivals, also those that have left the log
	lastPost func() *http.Request // makes a copy of the last submission
	held     map[*faults.Gate]bool
	jumped   time.Duration
}

// Arrival is one submission in the log.
type Arrival struct {
	N         int
	RequestID string         // shortened
	Outcome   models.Outcome // empty until it is decided
	Layer     checkout.Layer
	Order     models.OrderID
	Product   models.Product // of its first line, as it was afterwards
	Fault     Switch         // the last one that struck it
}

// Panel is what the tester sees beside the shop.
type Panel struct {
	lab.State     // its orders are the tester's own, without the examples
	Version   int // changes whenever the rest does
	Switches  map[Switch]bool
	Arrivals  []Arrival // newest first
	Holding   bool      // there is something to Release
	CanSend   bool      // there is something to Resend
	Jumped    time.Duration
}

// Base is the path under which the shop is served.
func (s *Shop) Base() string { return "/lab/shops/" + s.ID }

// change runs under the lock, and makes open pages fetch the panel again.
func (s *Shop) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.version++
}

// changed is for a change in Redis or the database, which needs no lock here.
func (s *Shop) changed() { s.change(func() {}) }

// Panel reads the shop's state.
func (s *Shop) Panel(ctx context.Context) (panel Panel, err error) {
	s.mu.Lock()
	panel = Panel{Version: s.version, Switches: maps.Clone(s.switches), Holding: len(s.held) > 0, CanSend: s.lastPost != nil, Jumped: s.jumped}
	for _, arrival := range slices.Backward(s.arrivals) {
		panel.Arrivals = append(panel.Arrivals, *arrival)
	}
	s.mu.Unlock()
	if panel.Keys, err = s.shop.Keys(); err != nil {
		return panel, err
	}
	panel.Orders, err = s.shop.Store.StandingOrders(ctx, s.lastExample)
	return panel, err
}

// MaxResend is the most copies that Resend sends.
const MaxResend = 50

// Resend sends the last submission again, n times at once, and does not wait for the replies.
func (s *Shop) Resend(n int) {
	var post func() *http.Request
	s.change(func() { post = s.lastPost })
	for i := 0; i < min(n, MaxResend) && post != nil; i++ {
		s.users.Go(func() { s.Serve(httptest.NewRecorder(), post()) })
	}
}

// Flush deletes this shop's keys from Redis.
func (s *Shop) Flush() error {
	defer s.changed()
	return s.shop.DropKeys("")
}

// Jump moves this shop's clock forward, and expires its keys to match.
func (s *Shop) Jump(d time.Duration) error {
	defer s.change(func() { s.jumped += d })
	s.clock.Jump(d)
	return s.shop.ExpireKeys()
}
