// Package inprocess plays the lab's scenarios against this very shop, under any scheme. The shop
// runs in the same process, so a run can hold a request at an exact point, move the clock, and
// record every Redis command and SQL statement. Start with cells.go, and then read target.go.
package inprocess

import (
	"cmp"
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"oneorder/internal/lab"
	"oneorder/internal/lab/throwaway"
)

const (
	runsAtOnce  = 4                // so that the lab leaves room for the shop's customers
	longestWait = 30 * time.Second // for a turn; the server gives up on a reply after 60
	// longestTurn is when a run that is still going lets the next one begin, so that a scheme that
	// hangs does not keep the others waiting.
	longestTurn = time.Second
)

// Runner makes runs for any number of callers, a few at a time.
type Runner struct {
	// Patience is how long one step may take before its run has failed. Change it only before the first run.
	Patience time.Duration

	factory *throwaway.Factory
	turns   chan struct{} // holds a value for each turn that is taken
	running *sync.WaitGroup
	recent  *recentRuns // nil unless the runner is Reusing
}

// NewRunner returns one that gets its shops from the factory.
func NewRunner(factory *throwaway.Factory) *Runner {
	return &Runner{Patience: 10 * time.Second, factory: factory, turns: make(chan struct{}, runsAtOnce), running: new(sync.WaitGroup)}
}

// Close waits for the runs under way, and lets no more begin.
func (r *Runner) Close() {
	for range runsAtOnce {
		r.turns <- struct{}{}
	}
	r.running.Wait()
}

func (r *Runner) playAll(ctx context.Context, cells []cell) ([]*lab.Run, error) {
	runs := make([]*lab.Run, len(cells))
	group, ctx := errgroup.WithContext(ctx)
	for i, c := range cells {
		if runs[i] = r.recent.find(c.key); runs[i] != nil {
			continue
		}
		done, err := r.takeTurn(ctx)
		if err != nil {
			return nil, cmp.Or(group.Wait(), err)
		}
		group.Go(func() (err error) {
			defer done()
			runs[i], err = r.playOrReuse(ctx, c)
			return err
		})
	}
	return runs, group.Wait()
}

// takeTurn waits until there is room for one more run. The caller calls done when that has ended.
func (r *Runner) takeTurn(ctx context.Context) (done func(), err error) {
	if err := ctx.Err(); err != nil { // select could still choose a free turn
		return nil, err
	}
	select {
	case r.turns <- struct{}{}:
	case <-time.After(longestWait):
		return nil, throwaway.ErrFull
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	r.running.Add(1)
	pass := sync.OnceFunc(func() { <-r.turns })
	overdue := time.AfterFunc(longestTurn, pass)
	return func() {
		overdue.Stop()
		pass()
		r.running.Done()
	}, nil
}

func (r *Runner) playOrReuse(ctx context.Context, c cell) (*lab.Run, error) {
	if r.recent == nil {
		return c.play(ctx)
	}
	return r.recent.findOrPlay(c.key, func() (*lab.Run, error) {
		return c.play(context.WithoutCancel(ctx)) // it is for other callers too
	})
}
