package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"oneorder/internal/lab"
	"oneorder/internal/shell"
)

const (
	raceBudget = time.Second     // ends a race's tries early, once it has had one with each kind of hold
	slowRace   = 5 * time.Second // a first try that takes longer is the only one
)

// Checker plays scenarios against one shop, one at a time.
type Checker struct {
	*network
	counter    *counter
	process    *process     // nil without --start
	redis      *redisServer // nil without --redis-listen
	killStrays func()

	lastNumber int  // the latest {{n}}
	hasOrdered bool // a plain order has worked
	redisDown  bool
	fieldsSeen map[string]bool
	actions    map[int]string // of each step's form, when it was first seen
	steps      []string       // see Clues
	quickest   time.Duration  // of the answers to an order that was sent alone
}

// New looks only at the options. It starts nothing and sends nothing.
func New(options Options) (*Checker, error) {
	s, err := options.parse()
	if err != nil {
		return nil, err
	}
	secrets := new(secrets)
	secrets.addGiven(s.given()...)
	c := &Checker{
		network: newNetwork(&s, secrets), counter: &counter{command: s.Count, timeout: s.Timeout, secrets: secrets},
		killStrays: func() {}, fieldsSeen: map[string]bool{}, actions: map[int]string{},
		lastNumber: 100_000 + rand.IntN(899_000), // so that this check's orders are unlike an earlier one's
	}
	if s.API != "" {
		_, err = s.apiOrder(c.lastNumber)
	}
	return c, err
}

// Begin starts what the options ask for, and places a plain order. It returns that order's method
// and path, and how long after its answer the shop saves. Call Close even if it fails.
func (c *Checker) Begin(ctx context.Context) (request string, lag time.Duration, err error) {
	if err := c.start(ctx); err != nil {
		return "", 0, err
	}
	if c.counter.last, err = c.counter.run(ctx); err != nil {
		if port := hostAndPort(c.orderAddress()); !listens(ctx, port) { // the count may ask the shop
			err = fmt.Errorf("%w; also, nothing listens on %s, so start the shop or give --start", err, port)
		}
		return "", 0, err
	}
	request, err = c.orderPlainly(ctx, false)
	if err == nil && c.counter.lag > 0 {
		// A worker that saves once a second may have been about to. An order just after its round waits longest.
		_, err = c.orderPlainly(ctx, false)
	}
	if err == nil {
		err = c.End(ctx)
	}
	return request, c.counter.lag, err
}

func (c *Checker) start(ctx context.Context) (err error) {
	c.killStrays = shell.AdoptStrays()
	if c.Redis != "" {
		if c.redis, err = listenRedis(c.Redis); err != nil {
			return err
		}
	}
	if c.Start != "" {
		c.process = &process{network: c.network, port: hostAndPort(c.orderAddress()), killStrays: c.killStrays}
		return c.process.start(ctx)
	}
	// A shop that was running already has found no Redis so far, and needs a moment to try again.
	for began := time.Now(); c.redis != nil && !c.redis.used.Load() && time.Since(began) < stopGrace && err == nil; {
		err = sleep(ctx, shortestLag)
	}
	if err == nil && c.redis != nil {
		err = sleep(ctx, shortestLag)
	}
	return err
}

// Play tries a scenario until it fails, or has been tried often enough.
func (c *Checker) Play(ctx context.Context, scenario Scenario) (Result, error) {
	began := time.Now()
	copies := c.fewerCopies(scenario.Name)
	if copies > 0 {
		scenario.Scenario = scenario.WithBurstOf(copies)
	}
	worst := scenario.skipped(c.missing(scenario.Name))
	for try := 1; worst.Why == "" && !worst.Failed() && try <= scenario.Tries; try++ {
		result, err := c.try(ctx, scenario, try)
		if err != nil {
			return worst, fmt.Errorf("%s: %w", scenario.Name, err)
		}
		if result.Verdict != lab.OK || worst.Verdict != lab.Confusing {
			worst = result
		}
		worst.Race, worst.Tries, worst.Copies = scenario.Tries > 1, try, copies
		if took := time.Since(began); took > slowRace || try >= 2 && took > raceBudget {
			break
		}
	}
	worst.Took = time.Since(began)
	return worst, nil
}

// try has the lab's player act out the scenario once.
func (c *Checker) try(ctx context.Context, scenario Scenario, try int) (Result, error) {
	p := c.newPlay(scenario.Want, try)
	run, err := lab.Play(ctx, "", p, scenario.Scenario)
	switch {
	case errors.Is(err, errThrottled):
		skipped := scenario.skipped(err.Error())
		skipped.Throttled = true
		return skipped, cmp.Or(c.counter.read(ctx), c.counter.settle(ctx, 0, idleWatch))
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, errLost):
		return Result{}, errors.New("it did not end within a minute")
	case err != nil:
		return Result{}, err
	}

	// A refusal proves something only if the shop would have taken the same order by itself.
	switch {
	case run.Verdict == lab.Lost && !c.redisDown:
		_, err = c.orderPlainly(ctx, false)
	case scenario.Name == "edited-resubmit" && run.Verdict != lab.Duplicate:
		_, err = c.orderPlainly(ctx, true)
	}
	return Result{Run: *run, Facts: p.facts, Script: p.script.String()}, err
}

// End makes sure that no order comes in late, which would have been missed by its scenario.
func (c *Checker) End(ctx context.Context) error {
	c.counter.begin()
	return c.counter.settle(ctx, 0, idleWatch)
}

// Close ends every process that the check has started, and Redis.
func (c *Checker) Close() {
	if c.process != nil {
		c.process.stop()
	}
	c.killStrays()
	if c.redis != nil {
		c.redis.stop()
	}
}
