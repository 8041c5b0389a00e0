package lab

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"oneorder/internal/checkout"
)

// Run is one scheme played through one scenario.
type Run struct {
	Scheme   *checkout.Scheme
	Scenario Scenario
	Orders   int // that stand at the end
	Verdict  Verdict
	Told     string // the outcome on the page that settled the verdict
	Cause    string // what led to it: an outcome and its layer, "grey" or "desk"
	Events   []Event
	// Costs are those of each request in turn, the views of the form included.
	Costs []*Cost
}

// Cost is what a request and any redirect after it were counted to use.
type Cost struct{ HTTP, RedisTrips, RedisCommands, SQL int }

// Run plays a scenario in a new shop, which it then deletes.
func (l *Lab) Run(ctx context.Context, scheme *checkout.Scheme, scenario Scenario) (run *Run, err error) {
	select {
	case l.runs <- struct{}{}:
		defer func() { <-l.runs }()
	case <-time.After(runWait):
		return nil, ErrFull
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err := l.Ping(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()

	p := newPlayer(&Run{Scheme: scheme, Scenario: scenario}, ctx.Done())
	if p.sandbox, err = l.newSandbox(ctx, p.wiring()); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, p.close()) }()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	server := &http.Server{Handler: p, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	defer func() {
		cancel() // lets go of any request that an error left waiting
		p.inFlight.Wait()
		err = errors.Join(err, server.Close())
	}()
	p.site = "http://" + listener.Addr().String()

	for _, step := range scenario.steps {
		if err := step.play(ctx, p); err != nil {
			return nil, err
		}
	}
	if p.run.Orders, err = p.Store.StandingOrders(ctx, 0); err != nil {
		return nil, err
	}
	p.run.judge(p.seen)
	return p.run, p.err
}

// Grid plays each scenario under each scheme, and returns the runs scenario by scenario.
func (l *Lab) Grid(ctx context.Context, schemes []*checkout.Scheme, scenarios []Scenario) ([]*Run, error) {
	runs := make([]*Run, len(schemes)*len(scenarios))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runsAtOnce)
	for i := range runs {
		group.Go(func() (err error) {
			runs[i], err = l.Run(ctx, schemes[i%len(schemes)], scenarios[i/len(schemes)])
			return err
		})
	}
	return runs, group.Wait()
}

// PerOrder reads the cost of a view and a submission from a run of "reload".
func (r *Run) PerOrder() Cost {
	view, first := r.Costs[0], r.Costs[1]
	return Cost{view.HTTP + first.HTTP, view.RedisTrips + first.RedisTrips, view.RedisCommands + first.RedisCommands, view.SQL + first.SQL}
}

// PerRepeat reads the cost of the second submission from the same run.
func (r *Run) PerRepeat() Cost { return *r.Costs[2] }
