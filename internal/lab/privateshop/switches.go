package privateshop

import (
	"context"
	"slices"
	"time"

	"oneorder/internal/faults"
)

// Switch is a fault that a tester can turn on.
type Switch string

// These strike the next submission, and then turn themselves off.
const (
	LoseResponse        = Switch(faults.LoseResponse)
	LoseRequest         = Switch(faults.LoseRequest)
	FailSave            = Switch(faults.FailSave)
	HoldBefore   Switch = "hold-before" // the save
	HoldAfter    Switch = "hold-after"
)

// These stay on until the tester turns them off.
const (
	Slow      Switch = "slow"
	GuardOff  Switch = "guard-off" // the checkout's button does not grey out
	RedisDown        = Switch(faults.RedisDown)
)

// Switches lists them all.
func Switches() []Switch {
	return []Switch{LoseResponse, LoseRequest, FailSave, HoldBefore, HoldAfter, Slow, GuardOff, RedisDown}
}

// Set turns a switch on or off. It ignores an unknown one.
func (s *Shop) Set(which Switch, on bool) {
	if slices.Contains(Switches(), which) {
		s.change(func() { s.switches[which] = on })
	}
}

// Release lets every held request go on.
func (s *Shop) Release() {
	s.change(func() {
		for gate := range s.held {
			gate.Open()
		}
	})
}

func (s *Shop) isOn(which Switch) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.switches[which]
}

// spend reports whether a switch strikes this request. If so, it turns the switch off and notes it in the log.
func (s *Shop) spend(ctx context.Context, which Switch) (struck bool) {
	if arrival := arrivalOf(ctx); arrival != nil {
		s.change(func() {
			if struck = s.switches[which]; struck {
				s.switches[which], arrival.Fault = false, which
			}
		})
	}
	return struck
}

const (
	slowness    = 1500 * time.Millisecond // long enough for a second click
	longestHold = 50 * time.Second        // the server gives up on a reply after 60
)

// plan is the faults.Plan that follows the switches.
type plan struct{ *Shop }

func (p plan) Strikes(ctx context.Context, fault faults.Fault) bool {
	if fault == faults.RedisDown {
		return p.isOn(RedisDown)
	}
	return p.spend(ctx, Switch(fault))
}

func (p plan) Hold(ctx context.Context, point faults.Point) {
	if point == faults.BeforeSave && p.isOn(Slow) && arrivalOf(ctx) != nil {
		p.clock.Sleep(ctx, slowness)
	}
	if point == faults.BeforeSave && p.spend(ctx, HoldBefore) || point == faults.AfterSave && p.spend(ctx, HoldAfter) {
		p.awaitRelease()
	}
}

// awaitRelease also returns when the shop closes, or after longestHold.
func (s *Shop) awaitRelease() {
	ctx, cancel := context.WithTimeout(s.alive, longestHold)
	defer cancel()
	gate := faults.NewGate(ctx)
	s.change(func() { s.held[gate] = true })
	gate.Pass()
	s.change(func() { delete(s.held, gate) })
}
