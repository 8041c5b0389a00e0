package privateshop

import (
	"context"
	"errors"
	"time"
)

// longestHold ends a hold before the server gives up on the reply, which it does after 60 seconds.
const longestHold = 50 * time.Second

// hold keeps one submission waiting.
type hold struct {
	over    <-chan struct{}
	release context.CancelFunc
}

// holdFor stops a submission if any of the switches strikes it. It returns at Release, when the shop
// closes, or after longestHold.
func (s *Shop) holdFor(ctx context.Context, switches ...Switch) {
	arrival := arrivalOf(ctx)
	if arrival == nil {
		return
	}
	wait, release := context.WithTimeout(s.alive, longestHold)
	defer release()
	held := false
	s.change(func() { // in one step, so that no Release falls between the switch and the hold
		for _, which := range switches {
			held = s.strike(arrival, which) || held
		}
		if held {
			s.holds[arrival], arrival.Stage = hold{wait.Done(), release}, Held
		}
	})
	if !held {
		return
	}
	<-wait.Done()
	s.change(func() {
		delete(s.holds, arrival)
		arrival.Stage = Running
		if errors.Is(wait.Err(), context.DeadlineExceeded) {
			arrival.TimedOut, s.switches[HoldAll] = true, false // or a copy that waited would now be held in its turn
		}
	})
}

func (s *Shop) release() {
	s.change(func() {
		s.switches[HoldAll] = false
		for arrival, hold := range s.holds {
			arrival.Stage = Running
			hold.release()
		}
		clear(s.holds)
	})
}
