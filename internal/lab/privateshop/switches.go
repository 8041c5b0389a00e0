package privateshop

import (
	"context"
	"slices"
	"time"

	"oneorder/internal/faults"
)

// Switch is a fault that a tester can turn on.
type Switch string

// These strike the tester's next submission that gets so far, and then turn themselves off.
const (
	LoseResponse        = Switch(faults.LoseResponse)
	LoseRequest         = Switch(faults.LoseRequest)
	FailSave            = Switch(faults.FailSave)
	Crash               = Switch(faults.Crash)
	HoldLock     Switch = "hold-lock"   // before the lock, or before the save if the scheme takes no lock
	HoldBefore   Switch = "hold-before" // the save
	HoldAfter    Switch = "hold-after"
)

// These stay on until the tester turns them off.
const (
	HoldAll   Switch = "hold-all" // before the save; Release turns it off too
	Slow      Switch = "slow"
	GuardOff  Switch = "guard-off" // the checkout's button does not grey out
	RedisDown        = Switch(faults.RedisDown)
)

// Switches lists them all.
func Switches() []Switch {
	return []Switch{LoseResponse, LoseRequest, FailSave, Crash, HoldLock, HoldBefore, HoldAfter, HoldAll, Slow, GuardOff, RedisDown}
}

func (which Switch) staysOn() bool {
	return which == HoldAll || which == Slow || which == GuardOff || which == RedisDown
}

func (s *Shop) isOn(which Switch) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.switches[which]
}

// strike reports whether a switch strikes this submission, and notes that in the log. The caller holds the lock.
func (s *Shop) strike(arrival *Arrival, which Switch) bool {
	if !s.switches[which] || arrival.Other && !which.staysOn() {
		return false
	}
	s.switches[which] = which.staysOn()
	if !slices.Contains(arrival.Faults, which) {
		arrival.Faults = append(arrival.Faults, which)
	}
	return true
}

const (
	slowness    = 1500 * time.Millisecond // long enough for a second click
	longestHold = 50 * time.Second        // the server gives up on a reply after 60
)

// plan is the faults.Plan that follows the switches. It is the shop's clock too.
type plan struct{ *Shop }

func (p plan) Strikes(ctx context.Context, fault faults.Fault) bool {
	if fault == faults.RedisDown || fault == faults.FailSave { // asked before each Redis round trip, and each save
		p.step(ctx)
	}
	return p.strikes(ctx, Switch(fault))
}

func (p plan) strikes(ctx context.Context, which Switch) (struck bool) {
	arrival := arrivalOf(ctx)
	if arrival == nil {
		return which == RedisDown && p.isOn(RedisDown)
	}
	p.change(func() { struck = p.strike(arrival, which) })
	return struck
}

func (p plan) Hold(ctx context.Context, point faults.Point) {
	switch point {
	case faults.BeforeLock:
		p.holdFor(ctx, HoldLock)
	case faults.BeforeSave:
		if p.strikes(ctx, Slow) {
			p.clock.Sleep(ctx, slowness)
		}
		p.holdFor(ctx, HoldLock, HoldBefore, HoldAll)
	case faults.AfterSave:
		p.holdFor(ctx, HoldAfter)
	}
}
