// Package lab plays each way of ordering twice against a shop, and judges it by counting its orders.
// Start with scenarios.go. The package writes no sentences: it names messages, which the views translate.
//
// The shops are in the packages below it. inprocess is the Target behind the grid, and privateshop
// is a shop that a person breaks by hand. Both get their shops from throwaway. external is the
// Target for someone else's shop.
package lab

import (
	"context"
	"errors"
	"time"
)

// Run is the result of one scenario.
type Run struct {
	Scheme   string // the name of what was tested
	Scenario Scenario
	Orders   int // that stand at the end
	Verdict  Verdict
	Error    string // why a Failed run did not reach its end, in English
	Told     string // the Reply.Told that settled the verdict
	Cause    string // the same Reply's Cause, unless the grey button or the desk stopped the duplicate
	Events   []Event
	Costs    []*Cost // of each request in turn, the views of the form included
}

// longestRun only ends a run that hangs. A healthy one takes a fraction of a second.
const longestRun = time.Minute

// Play plays a scenario against a target that has no orders yet.
func Play(ctx context.Context, scheme string, target Target, scenario Scenario) (*Run, error) {
	ctx, cancel := context.WithTimeout(ctx, longestRun)
	defer cancel() // this also releases any request that an error left stalled

	p := newPlayer(target, &Run{Scheme: scheme, Scenario: scenario})
	for _, step := range scenario.steps {
		if err := step.play(ctx, p); err != nil {
			return nil, err
		}
	}
	if err := target.Settle(ctx); err != nil {
		return nil, err
	}
	end, err := target.State(ctx)
	if err = errors.Join(err, p.timeline.err); err != nil {
		return nil, err
	}
	p.run.Orders, p.run.Events = end.Orders, p.timeline.events
	p.run.judge(p.endings)
	return p.run, nil
}

// PerOrder is the cost of one view and one submission. It is meant for a run of "reload".
func (r *Run) PerOrder() Cost {
	view, first := r.Costs[0], r.Costs[1]
	return Cost{view.HTTP + first.HTTP, view.RedisTrips + first.RedisTrips, view.RedisCommands + first.RedisCommands, view.SQL + first.SQL}
}

// PerRepeat is the cost of the second submission in the same run.
func (r *Run) PerRepeat() Cost { return *r.Costs[2] }
