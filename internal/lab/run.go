// Package lab plays each way of ordering twice against a shop, and judges it by counting its orders.
// Start with scenarios.go. The package writes no sentences: it names messages, which the views translate.
//
// The shops are in the packages below it. inprocess is the Target behind the grid, and privateshop
// is a shop that a person breaks by hand. Both get their shops from throwaway. external is the
// Target for someone else's shop. cardgrid plays the second grid, of card payments, whose columns are in cashiers.
package lab

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// Run is the result of one scenario.
type Run struct {
	Scheme   string // the name of what was tested, which in the payment grid is a cashier
	Scenario Scenario
	Orders   int // that stand at the end
	Verdict  Verdict
	Error    string // why a Failed run did not reach its end, in English
	Told     string // the Reply.Told that settled the verdict
	Cause    string // the same Reply's Cause, unless the grey button or the desk stopped the duplicate
	Books    Books  // at the end of a run of the payment grid
	Took     time.Duration
	Events   []Event
	Costs    []*Cost // of each request in turn, the views of the form included

	labels   []string // of the requests in Costs
	decisive string   // the label of the request whose reply settled the verdict
}

// longestRun only ends a run that hangs. A healthy one takes a fraction of a second.
const longestRun = time.Minute

// Play plays a scenario against a target that has no orders yet. With an error it returns a Failed
// run, which has the events up to then.
func Play(ctx context.Context, scheme string, target Target, scenario Scenario) (*Run, error) {
	ctx, cancel := context.WithTimeout(ctx, longestRun)
	defer cancel() // this also releases any request that an error left stalled

	began := time.Now()
	p := newPlayer(target, &Run{Scheme: scheme, Scenario: scenario})
	end, err := p.play(ctx, scenario.steps)
	events, stateErr := p.timeline.soFar()
	if err = cmp.Or(err, stateErr); err != nil {
		failed := &Run{Scheme: scheme, Scenario: scenario, Verdict: Failed, Error: err.Error(), Told: string(Failed)}
		failed.Events, failed.Took = events, time.Since(began)
		if len(events) > 0 {
			failed.Orders = events[len(events)-1].Orders
		}
		return failed, err
	}
	p.run.Orders, p.run.Events, p.run.Took = end.Orders, events, time.Since(began)
	p.run.judge(p.endings)
	return p.run, nil
}

// CostOf adds up the requests with these labels. The views of the form have the empty label.
func (r *Run) CostOf(labels ...string) (sum Cost) {
	for i, cost := range r.Costs {
		if slices.Contains(labels, r.labels[i]) {
			sum = Cost{sum.HTTP + cost.HTTP, sum.RedisTrips + cost.RedisTrips, sum.RedisCommands + cost.RedisCommands, sum.SQL + cost.SQL}
		}
	}
	return sum
}

// PerOrder is the cost of one view and one submission. It is meant for a run of "reload".
func (r *Run) PerOrder() Cost { return r.CostOf("", "A") }

// PerRepeat is the cost of the second submission in the same run.
func (r *Run) PerRepeat() Cost { return r.CostOf("B") }
