package lab

import (
	"context"

	"oneorder/internal/faults"
	"oneorder/internal/shopper"
)

// Request is one view or submission of a form, with any redirect that follows it. The player says
// what is to happen to it, and the target reports what did.
type Request struct {
	Label   string // such as "A"; empty for a view
	Browser *shopper.Browser
	Hold    faults.Point // where the target is to call Stall, if anywhere
	Fault   faults.Fault
	Cost    Cost // counted by the target

	run      context.Context   // ends when the run does
	timeline *timeline         // nil for a request that is left out of it
	stalled  chan *faults.Gate // tells the player where the request waits
}

// Cost is what a request used.
type Cost struct{ HTTP, RedisTrips, RedisCommands, SQL int }

// Record adds a step of this request to the timeline.
func (r *Request) Record(event Event) {
	if r.timeline != nil {
		event.Request = r.Label
		r.timeline.record(r.run, event)
	}
}

// Stall gives the turn back to the player, and returns when the scenario releases this request. A
// target calls it at the request's Hold, and whenever the request would wait for another.
func (r *Request) Stall() {
	gate := faults.NewGate(r.run)
	select {
	case r.stalled <- gate:
		gate.Pass()
	case <-r.run.Done():
	}
}
