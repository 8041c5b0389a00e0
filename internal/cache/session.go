package cache

import (
	"context"
	"errors"
	"time"
)

// ErrSkipped is returned for a command that was not sent, because Redis has failed or been too slow.
var ErrSkipped = errors.New("redis is left out for now")

// Session is one request's use of Redis. It keeps the request's wait within Options.Patience:
//
//	1/2  After it has waited this long in all, or after any failure, it skips further commands.
//	1/4  One round trip may take this long, and one may have begun just before that limit.
//	1/4  Release is not skipped, and is one more round trip.
type Session struct {
	client  *Client
	spent   time.Duration
	failed  bool
	claimed bool // it may hold a lock
}

// Session starts one. It is not for concurrent use.
func (c *Client) Session() Session { return Session{client: c} }

// exchange sends commands in one round trip, unless the session or its client has given up on Redis.
func (s *Session) exchange(ctx context.Context, cmds ...*Command) error {
	if s.failed || s.spent > s.client.opts.Patience/2 || !s.client.Up() {
		if onSkip := s.client.opts.OnSkip; onSkip != nil {
			onSkip(ctx)
		}
		return ErrSkipped
	}
	return s.send(ctx, cmds)
}

func (s *Session) send(ctx context.Context, cmds []*Command) (err error) {
	c, start := s.client, time.Now()
	if c.opts.Hook != nil {
		err = c.opts.Hook(ctx, cmds, c.pipeline)
	} else {
		err = c.pipeline(ctx, cmds)
	}
	s.spent += time.Since(start)
	c.record(err)
	if err != nil {
		s.failed = true
		c.opts.Log.Debug("a Redis command failed", "command", cmds[0].words(c.embedded)[0], "error", err)
	}
	return err
}
