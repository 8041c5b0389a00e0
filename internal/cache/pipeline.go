package cache

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/batch"
)

type exchange struct {
	cmds     []redis.Cmder
	deadline time.Time
}

// sharedPipeline sends the commands of all waiting requests in one round trip. Unlike go-redis's
// AutoPipeline it counts the wait against the timeout, and sits below hooks, which still see whose
// commands they have.
func sharedPipeline(client redis.UniversalClient, timeout time.Duration) redis.ProcessPipelineHook {
	queue := batch.NewQueue(512, 64, func(waiting []exchange) {
		ctx, cancel := context.WithDeadline(context.Background(), waiting[0].deadline)
		defer cancel()
		pipe := client.Pipeline()
		for _, w := range waiting {
			_ = pipe.BatchProcess(ctx, w.cmds...) // only queues them
		}
		_, _ = pipe.Exec(ctx) // each command gets its own error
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
