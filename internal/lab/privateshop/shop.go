// Package privateshop gives a tester a shop of their own to break by hand. Here a person takes the
// place of the lab's player: a recipe gives the steps, switches cause the faults, and a log shows
// each submission.
//
// A request enters at Serve in network.go, and meets the switches in plan.go. A button of the panel
// enters at Do in actions.go.
package privateshop

import (
	"context"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"oneorder/internal/clock"
	"oneorder/internal/lab/throwaway"
	"oneorder/internal/samplecases"
	"oneorder/models"
)

// Shop is one private shop. It is safe for concurrent use.
type Shop struct {
	ID string
	Setup

	shop        *throwaway.Shop
	clock       clock.Wall
	lastExample models.OrderID // later orders are the tester's own
	opened      time.Time
	idle        *time.Timer     // closes the shop
	users       sync.WaitGroup  // the requests that closing must wait for
	alive       context.Context // ends when the shop begins to close
	end         context.CancelFunc
	keyReads    singleflight.Group

	mu          sync.Mutex
	version     int
	changed     chan struct{} // closed and replaced at each change
	mail        mail
	heldReplies int // of the provider
	switches    map[Switch]bool
	presses     []*Press
	arrivals    []*Arrival
	count       int                  // of all arrivals, also those that have left the log
	lastPost    func() *http.Request // makes a copy of the last submission
	holds       map[*Arrival]hold
	jumped      time.Duration
}

// Base is the path under which the shop is served.
func (s *Shop) Base() string { return "/lab/shops/" + s.ID }

// prepare gives the desk its examples, and does what the recipe needs before its first step.
func (s *Shop) prepare(ctx context.Context) (err error) {
	for _, which := range s.Recipe.Switches {
		s.switches[which] = true
	}
	samples := samplecases.Shop{Orders: s.shop.Orders, Desk: s.shop.Desk}
	if s.lastExample, err = samples.Make(ctx); err != nil || !s.Recipe.lastUnit {
		return err
	}
	return s.shop.LeaveOneUnit(ctx, product)
}

// change runs under the lock, and makes open pages fetch the panel again.
func (s *Shop) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.version++
	close(s.changed)
	s.changed = make(chan struct{})
}

// await asks ready after each change, under the lock, until it says true. It returns false if ctx or
// the shop ends first, or the limit is reached.
func (s *Shop) await(ctx context.Context, ready func() bool, limit <-chan time.Time) bool {
	for {
		s.mu.Lock()
		done, changed := ready(), s.changed
		s.mu.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
			continue
		case <-ctx.Done():
		case <-s.alive.Done():
		case <-limit:
		}
		return false
	}
}

func (s *Shop) untouched() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.count == 0 && len(s.presses) == 0
}
