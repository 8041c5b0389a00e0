package cache

import (
	"context"
	"time"

	"oneorder/internal/batch"
)

// Send makes one round trip. Its error is that of the first command that failed.
type Send func(ctx context.Context, cmds []*Command) error

// exchange is the commands that one request sends together, and the time by which it needs the replies.
type exchange struct {
	cmds     []*Command
	deadline time.Time
}

// sharedPipeline returns a function that sends a request's commands. The commands of all requests
// that are waiting travel in one round trip. The function returns within timeout, which includes
// the wait for the round trip before.
//
// go-redis's AutoPipeline also shares round trips, but it ignores the caller's context. A Hook
// could then not tell which request a command belongs to.
func sharedPipeline(conn Connection, timeout time.Duration) Send {
	queue := batch.NewQueue(512, 64, func(waiting []exchange) {
		// The request that has waited longest has the earliest deadline.
		ctx, cancel := context.WithDeadline(context.Background(), waiting[0].deadline)
		defer cancel()
		cmds := make([]*Command, 0, len(waiting))
		for _, w := range waiting {
			cmds = append(cmds, w.cmds...)
		}
		_ = conn.Send(ctx, cmds...) // Each command keeps its own error.
	})
	return func(_ context.Context, cmds []*Command) error {
		if err := queue.Do(exchange{cmds, time.Now().Add(timeout)}); err != nil {
			return err
		}
		return firstError(cmds)
	}
}
