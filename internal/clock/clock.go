// Package clock lets the lab and the tests decide what time it is for one shop.
package clock

import (
	"context"
	"sync/atomic"
	"time"
)

// Clock is the only way in which a shop tells the time or waits.
type Clock interface {
	Now() time.Time
	// Sleep gets the request's context, so that the lab can tell who is waiting.
	Sleep(ctx context.Context, d time.Duration)
}

// Wall is the real time plus whatever Jump has added. The zero value is ready for use.
type Wall struct{ ahead atomic.Int64 }

// Now returns the real time plus all jumps.
func (w *Wall) Now() time.Time { return time.Now().Add(time.Duration(w.ahead.Load())) }

// Jump moves the clock forward.
func (w *Wall) Jump(d time.Duration) { w.ahead.Add(int64(d)) }

// Sleep waits for d, or until ctx ends.
func (*Wall) Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
