package inprocess

import (
	"context"
	"errors"
	"fmt"
	"time"

	"oneorder/internal/faults"
	"oneorder/internal/lab/throwaway"
)

// This file ends a run whose scheme panics, hangs, loops or answers nonsense, and says which it was.

var errHung = errors.New("the scheme hung")

// watch ends the run if nothing moves for too long.
func (t *target) watch(ctx context.Context) {
	t.ended, t.end = context.WithCancelCause(ctx)
	t.watchdog = time.AfterFunc(t.patience, func() {
		t.end(fmt.Errorf("%w: no reply came for %s; to wait for another request, use a.clock.Sleep", errHung, t.patience))
	})
}

func (t *target) progress() { t.watchdog.Reset(t.patience) }

// step is called before each thing that a scheme does. It stops the request if its run has ended,
// or if it has crashed: a dead process runs no deferred call.
func (t *target) step(ctx context.Context) *request {
	r := requestOf(ctx)
	if r.steps++; r.steps > throwaway.MostSteps {
		t.end(throwaway.ErrLoops)
	}
	if r.crashed || t.ended.Err() != nil {
		faults.HangUp()
	}
	return r
}

func (t *target) onPanic(_ context.Context, value any) {
	if err := throwaway.PanicError(value); err != nil {
		t.end(err)
	}
}

// stopFor ends the run and the calling request, unless the mistake is nil.
func (t *target) stopFor(mistake error) {
	if mistake != nil {
		t.end(mistake)
		faults.HangUp()
	}
}
