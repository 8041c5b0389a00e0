// Package inprocess plays the lab's scenarios against this very shop, under any scheme. The shop
// runs in the same process, so a run can hold a request at an exact point, move the clock, and
// record every Redis command and SQL statement.
package inprocess

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/throwaway"
)

const (
	runsAtOnce  = 4                // so that the lab leaves room for the shop's customers
	longestWait = 30 * time.Second // for a turn; the server gives up on a reply after 60
)

// Runner makes runs for any number of callers, a few at a time.
type Runner struct {
	factory *throwaway.Factory
	turns   chan struct{} // holds a value for each run under way
}

// NewRunner returns one that gets its shops from the factory.
func NewRunner(factory *throwaway.Factory) *Runner {
	return &Runner{factory, make(chan struct{}, runsAtOnce)}
}

// Close waits for the runs under way, and lets no more begin.
func (r *Runner) Close() {
	for range runsAtOnce {
		r.turns <- struct{}{}
	}
}

// Run plays a scenario in a new shop, which it then deletes.
func (r *Runner) Run(ctx context.Context, scheme *checkout.Scheme, scenario lab.Scenario) (*lab.Run, error) {
	select {
	case r.turns <- struct{}{}:
		defer func() { <-r.turns }()
	case <-time.After(longestWait):
		return nil, throwaway.ErrFull
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	t, err := openTarget(ctx, r.factory, scheme)
	if err != nil {
		return nil, err
	}
	run, err := lab.Play(ctx, scheme.Name, t, scenario)
	return run, errors.Join(err, t.close())
}

// Grid plays each scenario under each scheme, and returns the runs scenario by scenario.
func (r *Runner) Grid(ctx context.Context, schemes []*checkout.Scheme, scenarios []lab.Scenario) ([]*lab.Run, error) {
	runs := make([]*lab.Run, len(schemes)*len(scenarios))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runsAtOnce)
	for i := range runs {
		group.Go(func() (err error) {
			runs[i], err = r.Run(ctx, schemes[i%len(schemes)], scenarios[i/len(schemes)])
			return err
		})
	}
	return runs, group.Wait()
}
