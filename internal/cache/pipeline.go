package cache

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/batch"
)

// exchange is the commands that one request sends together, and the time by which it needs the replies.
type exchange struct {
	cmds     []redis.Cmder
	deadline time.Time
}

// sharedPipeline returns a function that sends a request's commands. The commands of all requests
// that are waiting travel in one round trip. The function returns within timeout, which includes
// the wait for the round trip before, and its error is that of the first command that failed.
//
// go-redis's AutoPipeline also shares round trips, but it ignores the caller's context. A Hook
// could then not tell which request a command belongs to.
func sharedPipeline(client redis.UniversalClient, timeout time.Duration) redis.ProcessPipelineHook {
	queue := batch.NewQueue(512, 64, func(waiting []exchange) {
		// The request that has waited longest has the earliest deadline.
		ctx, cancel := context.WithDeadline(context.Background(), waiting[0].deadline)
		defer cancel()
		pipe := client.Pipeline()
		for _, w := range waiting {
			_ = pipe.BatchProcess(ctx, w.cmds...) // This only queues them.
		}
		_, _ = pipe.Exec(ctx) // Each command keeps its own error.
	})
	return func(_ context.Context, cmds []redis.Cmder) error {
		if err := queue.Do(exchange{cmds, time.Now().Add(timeout)}); err != nil {
			return err
		}
		for _, cmd := range cmds {
			if err := cmd.Err(); err != nil && !errors.Is(err, redis.Nil) {
				return err
			}
		}
		return nil
	}
}
