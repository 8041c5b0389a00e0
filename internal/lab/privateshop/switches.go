package privateshop

import (
	"slices"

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

// takeOnce reports whether a switch is on, and turns it off.
func (s *Shop) takeOnce(which Switch) (on bool) {
	s.change(func() { on, s.switches[which] = s.switches[which], false })
	return on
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
