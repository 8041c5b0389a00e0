package cache

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"
)

// Options says how one shop uses a server.
type Options struct {
	Prefix string // put before every key, so that shops can share a server
	Log    *slog.Logger
	// Patience is the most time that Redis may cost one request. Zero means 500 ms. Session says how it is divided.
	Patience time.Duration
	Hook     Hook
	// OnSkip is told of each round trip that is left out, which the Hook never sees.
	OnSkip func(context.Context)
}

// Hook lets the lab and the tests watch, hold or fail a request's commands. It is called with the
// request's context in place of each round trip, and calls send to make the real one.
type Hook func(ctx context.Context, cmds []*Command, send Send) error

// Client is one shop's connection to Redis. health.go decides whether it is in use.
type Client struct {
	redis    Connection
	pipeline Send
	opts     Options
	embedded bool

	down     atomic.Bool
	failures atomic.Int32 // in a row

	stopWatching context.CancelFunc
	watching     sync.WaitGroup
}

// Client connects a shop. It waits about two seconds at most for a real Redis, and goes on without
// it if that fails. The caller closes the client.
func (s *Server) Client(opts Options) *Client {
	opts.Patience = cmp.Or(opts.Patience, 500*time.Millisecond)
	c := &Client{redis: s.connect(), opts: opts, embedded: s.embedded}
	c.pipeline = sharedPipeline(c.redis, opts.Patience/4)

	ctx, stop := context.WithCancel(context.Background())
	c.stopWatching = stop
	if !c.embedded {
		if err := c.connect(ctx); err != nil {
			c.leaveOut(err)
		}
	}
	c.watching.Go(func() { c.watch(ctx) })
	return c
}

// command returns a command on one of this shop's keys.
func (c *Client) command(op Op, e Entry) *Command {
	e.Key = c.opts.Prefix + e.Key
	return &Command{Op: op, Entry: e}
}

// Close closes the connections.
func (c *Client) Close() error {
	c.stopWatching()
	err := c.redis.Close() // This also ends a check that is waiting for a reply.
	c.watching.Wait()
	return err
}
