package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"oneorder/internal/lab"
	"oneorder/internal/shell"
)

// Skipped is the verdict on a scenario that was not played.
const Skipped lab.Verdict = "skipped"

const (
	raceBudget = time.Second     // ends a race's tries early, once it has had one with each kind of hold
	slowRace   = 5 * time.Second // a first try that takes longer is the only one
)

// Scenario is one of the lab's scenarios that can be played from outside.
type Scenario struct {
	lab.Scenario
	Tries int // at most; more than one for a race, which from outside is a matter of chance
}

func (s Scenario) skipped(why string) Result {
	return Result{Run: lab.Run{Scenario: s.Scenario, Verdict: Skipped}, Why: why}
}

// Scenarios lists them in the order in which they must be played: Redis does not come back after redis-down.
func Scenarios() []Scenario {
	named := func(name string, tries int) Scenario {
		scenario, _ := lab.ScenarioNamed(name)
		return Scenario{scenario, tries}
	}
	return []Scenario{
		named("reload", 1), named("gateway-retry", 4), named("lost-response", 1), named("lost-request", 1),
		named("two-tabs", 1), named("start-over", 1), named("edited-resubmit", 1), named("burst", 4), named("two-shoppers", 2),
		named("crash-after-save", 1), named("redis-flushed", 1), named("redis-down", 1),
	}
}

// Result is the worst try of one scenario.
type Result struct {
	lab.Run
	Facts
	Race      bool // its outcome is a matter of chance
	Tries     int  // that were made; the first that fails is the last
	Took      time.Duration
	Why       string // it was skipped
	Throttled bool   // it was skipped for a rate limit, and not for a missing flag
	Script    string // shell commands that do the same with curl
}

// Facts is what was seen in a try, beyond its timeline.
type Facts struct {
	Statuses     map[int]int // how many submissions ended on each; 0 stands for no answer
	KilledBefore string      // the write to Redis before which the shop was killed, if there was one
	Expired      bool        // a key in Redis expired while the shop was dead
}

// Failed reports whether the shop has too many orders or too few.
func (r Result) Failed() bool { return r.Verdict == lab.Duplicate || r.Verdict == lab.Lost }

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
}

// New looks only at the options. It starts nothing and sends nothing.
func New(options Options) (*Checker, error) {
	s, err := options.parse()
	if err != nil {
		return nil, err
	}
	secrets := new(secrets)
	secrets.addGiven(s.given())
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
	worst := scenario.skipped(c.missing(scenario.Name))
	for try := 1; worst.Why == "" && !worst.Failed() && try <= scenario.Tries; try++ {
		result, err := c.try(ctx, scenario, try)
		if err != nil {
			return worst, fmt.Errorf("%s: %w", scenario.Name, err)
		}
		if result.Verdict != lab.OK || worst.Verdict != lab.Confusing {
			worst = result
		}
		worst.Race, worst.Tries = scenario.Tries > 1, try
		if took := time.Since(began); took > slowRace || try >= 2 && took > raceBudget {
			break
		}
	}
	worst.Took = time.Since(began)
	return worst, nil
}

// missing says what a scenario needs and does not have.
func (c *Checker) missing(scenario string) string {
	usesRedis := slices.Contains([]string{"redis-flushed", "redis-down"}, scenario)
	newKey := c.API != "" && slices.Contains([]string{"two-tabs", "start-over"}, scenario)
	switch {
	case newKey && !c.ByName: // An API that keeps its keys' promise must not fail the gate.
		return "needs --form, since to an API a new key is a new order; --scenario " + scenario + " plays it anyway"
	case scenario == "edited-resubmit" && c.edit == nil:
		return "needs --edit NAME=VALUE"
	case scenario == "crash-after-save" && c.process == nil:
		return "needs --start COMMAND"
	case usesRedis && c.redis == nil:
		return "needs --redis-listen ADDR"
	case usesRedis && !c.redis.used.Load():
		return "the shop never used the Redis at --redis-listen " + c.Redis
	}
	return ""
}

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
