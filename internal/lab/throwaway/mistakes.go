package throwaway

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"runtime/debug"
	"sync"
	"time"

	"oneorder/internal/cache"
	"oneorder/internal/checkout"
	"oneorder/models"
)

// This file names the mistakes of a student's scheme, for the grid and for a private shop.

// MostSteps is far more than a request needs to wait out a lock with growing pauses.
const MostSteps = 500

// ErrLoops is the mistake of a request that takes more than MostSteps.
var ErrLoops = fmt.Errorf("the scheme loops: one request took more than %d steps; to wait for another request, use a.clock.Sleep", MostSteps)

// panicLine finds the innermost line of a scheme below the first panic in a stack trace.
var panicLine = regexp.MustCompile(`(?s).*\npanic\(.*?/internal/checkout/(\w+\.go:\d+)`)

// PanicError must be called on the goroutine that panics. It is nil if the lab itself has hung up.
func PanicError(value any) error {
	if err, ok := value.(error); ok && errors.Is(err, http.ErrAbortHandler) {
		return nil
	}
	where := ""
	if match := panicLine.FindSubmatch(debug.Stack()); match != nil {
		where = " at " + string(match[1])
	}
	return fmt.Errorf("the scheme panicked%s: %v", where, value)
}

// ResultError is nil unless a scheme returned something that the shop has no page for.
func ResultError(result checkout.Result) error {
	switch result.Outcome {
	case models.Placed, models.Replayed, models.Edited, models.TooLate, models.Ask:
		if result.Receipt.ID == 0 {
			return fmt.Errorf("the scheme answered %q with no order's receipt", result.Outcome)
		}
	case models.Stale, models.Expired, models.Changed, models.SoldOut, models.Invalid, models.Spent, models.Busy, models.Unknown:
	default:
		return fmt.Errorf("the scheme answered %q, which is not a scheme's outcome; see models/outcome.go", result.Outcome)
	}
	return nil
}

// CommandError is nil unless a scheme sets a key with a TTL under a second. That is sent as "EX 0",
// which Redis refuses, and the scheme would take the refusal for an outage.
func CommandError(cmds []*cache.Command) error {
	for _, cmd := range cmds {
		if (cmd.Op == cache.Set || cmd.Op == cache.Claim) && cmd.TTL < time.Second {
			return errors.New("the scheme set a key whose cache.Entry has no TTL of a second or more")
		}
	}
	return nil
}

// Await gives up on a request that hangs, since Go cannot stop a goroutine from outside.
func Await(requests *sync.WaitGroup, patience time.Duration) {
	idle := make(chan struct{})
	go func() {
		requests.Wait()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(patience):
	}
}
