package cache

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/batch"
)

// This file is a circuit breaker: it leaves a failing Redis out, so that requests do not wait for it.
//
//	         one refusal, or five other failures in a row
//	in use  ---------------------------------------------->  left out
//	        <----------------------------------------------
//	               a trial of every command succeeds
//
// The usual breaker lets one request through as its trial. That is not enough here, because a Redis
// that is full, read-only or without scripting still answers GET.

const (
	failuresAllowed = 4 // One timeout may only mean that this machine was busy.
	checkInterval   = time.Second
	connectTimeout  = 2 * time.Second // TCP, TLS and signing in take several round trips.
)

// Up reports whether Redis is in use.
func (c *Client) Up() bool { return !c.down.Load() }

// record counts the result of one round trip. A success normally writes nothing, so requests do not contend here.
func (c *Client) record(err error) {
	if err == nil {
		if c.failures.Load() != 0 {
			c.failures.Store(0)
		}
		return
	}
	_, refused := errors.AsType[redis.Error](err) // Redis itself answered with the error.
	if refused || errors.Is(err, batch.ErrPanic) || c.failures.Add(1) > failuresAllowed {
		c.leaveOut(err)
	}
}

// leaveOut warns once for each outage, however many requests meet it.
func (c *Client) leaveOut(cause error) {
	if c.down.CompareAndSwap(false, true) {
		c.opts.Log.Warn("Redis is failing; orders go on without it", "error", cause)
	}
}

// watch checks Redis until ctx ends. Checking a Redis that is in use keeps Up true to the facts in
// an idle shop, and keeps the connection open.
func (c *Client) watch(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(checkInterval):
		}
		if !c.Up() {
			if c.connect(ctx) == nil {
				c.failures.Store(0)
				c.down.Store(false)
				c.opts.Log.Info("Redis answers again")
			}
		} else if !c.embedded {
			if err := c.pipeline(ctx, c.trial()); ctx.Err() == nil {
				c.record(err)
			}
		}
	}
}

// connect opens the connections, with more time than a request could give that. It then reports
// whether Redis can run every command in the time that a request does give.
func (c *Client) connect(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	_ = c.redis.Ping(ctx) // Its result does not matter, because the trial follows.
	return c.pipeline(ctx, c.trial())
}

// trial returns the commands that a checkout needs, on a key of their own that they leave deleted.
func (c *Client) trial() []*Command {
	e := Entry{Key: "trial:" + rand.Text(), Value: "1", TTL: time.Second}
	return []*Command{c.command(Claim, e), c.command(Set, e), c.command(Get, e), c.command(Release, e), c.command(Take, e)}
}
