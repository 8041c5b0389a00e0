package cache

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/sony/gobreaker/v2"
)

// Options says how one shop uses a server.
type Options struct {
	Prefix string
	Log    *slog.Logger
	// Patience is the most that Redis may cost one request. Zero means 250 ms.
	Patience time.Duration
	Hook     Hook
}

// Hook stands between a shop and Redis. It gets each round trip of one request, with that
// request's context, and may watch it, hold it or fail it.
type Hook func(ctx context.Context, cmds []redis.Cmder, send redis.ProcessPipelineHook) error

// Client is one shop's connection to Redis.
type Client struct {
	redis   redis.UniversalClient
	opts    Options
	send    redis.ProcessPipelineHook
	breaker *gobreaker.TwoStepCircuitBreaker[struct{}]
	delex   bool
}

// Client connects a shop. The caller closes it.
func (s *Server) Client(opts Options) *Client {
	opts.Patience = cmp.Or(opts.Patience, 250*time.Millisecond)
	c := &Client{redis: s.connect(), opts: opts, delex: s.embedded != nil}
	c.send = sharedPipeline(c.redis, opts.Patience/2)
	if send := c.send; opts.Hook != nil {
		c.send = func(ctx context.Context, cmds []redis.Cmder) error { return opts.Hook(ctx, cmds, send) }
	}
	// After a few failures in a row Redis is left out, but for one request a second that tries it.
	c.breaker = gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:     time.Second,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= 5 },
		OnStateChange: func(_ string, from, to gobreaker.State) {
			if from == gobreaker.StateClosed {
				opts.Log.Warn("Redis is failing; orders go on without it")
			} else if to == gobreaker.StateClosed {
				opts.Log.Info("Redis answers again")
			}
		},
	})
	return c
}

// Up reports whether Redis is in use, as far as the last requests showed.
func (c *Client) Up() bool { return c.breaker.State() == gobreaker.StateClosed }

// Close closes the connections.
func (c *Client) Close() error { return c.redis.Close() }

// ErrSkipped stands for a command that was not sent, because Redis has failed already.
var ErrSkipped = errors.New("redis is left out for now")

// Session is one request's use of Redis. It stops at the first failure, or once it has spent half
// its patience; one exchange takes at most the other half.
type Session struct {
	client *Client
	spent  time.Duration
	failed bool
}

// Session starts one. It is not for concurrent use.
func (c *Client) Session() Session { return Session{client: c} }

func (s *Session) exchange(ctx context.Context, cmds ...redis.Cmder) error {
	if s.failed || s.spent > s.client.opts.Patience/2 {
		return ErrSkipped
	}
	done, err := s.client.breaker.Allow()
	if err != nil {
		return ErrSkipped
	}
	start := time.Now()
	err = s.client.send(ctx, cmds)
	s.spent += time.Since(start)
	done(err)
	if s.failed = err != nil; s.failed {
		s.client.opts.Log.Warn("a Redis command failed", "command", cmds[0].Name(), "error", err)
	}
	return err
}
