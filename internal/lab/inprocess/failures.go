package inprocess

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"runtime/debug"
	"time"

	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/models"
)

// This file ends a run whose scheme panics, hangs, loops or answers nonsense, and says which it was.

// mostSteps is far more than a request needs to wait out a lock with growing pauses.
const mostSteps = 500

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
	if r.steps++; r.steps > mostSteps {
		t.end(fmt.Errorf("the scheme loops: one request took more than %d steps", mostSteps))
	}
	if r.crashed || t.ended.Err() != nil {
		faults.HangUp()
	}
	return r
}

// panicLine finds the innermost line of a scheme below the first panic in a stack trace.
var panicLine = regexp.MustCompile(`(?s).*\npanic\(.*?/internal/checkout/(\w+\.go:\d+)`)

func (t *target) onPanic(_ context.Context, value any) {
	if err, ok := value.(error); ok && errors.Is(err, http.ErrAbortHandler) { // the lab's own
		return
	}
	where := ""
	if match := panicLine.FindSubmatch(debug.Stack()); match != nil {
		where = " at " + string(match[1])
	}
	t.end(fmt.Errorf("the scheme panicked%s: %v", where, value))
}

// checkResult stops the request if its scheme returned something that the shop has no page for.
func (t *target) checkResult(result checkout.Result) {
	switch result.Outcome {
	case models.Placed, models.Replayed, models.Edited, models.TooLate, models.Ask:
		if result.Receipt.ID != 0 {
			return
		}
		t.end(fmt.Errorf("the scheme answered %q with no order's receipt", result.Outcome))
	case models.Stale, models.Expired, models.Changed, models.SoldOut, models.Invalid, models.Spent, models.Busy, models.Unknown:
		return
	default:
		t.end(fmt.Errorf("the scheme answered %q, which is not a scheme's outcome; see models/outcome.go", result.Outcome))
	}
	faults.HangUp()
}

// awaitRequests gives up on a request that hangs, since Go cannot stop a goroutine from outside.
func (t *target) awaitRequests() {
	idle := make(chan struct{})
	go func() {
		t.inFlight.Wait()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(t.patience):
	}
}
