package external

import (
	"slices"
	"time"

	"oneorder/internal/lab"
)

// Scenario is one of the lab's scenarios that can be played from outside.
type Scenario struct {
	lab.Scenario
	Tries int // at most; more than one for a race, which from outside is a matter of chance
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

// A shop that serves one request at a time takes fifty times as long for a burst as for one order.
// If it is slow, a few copies meet inside it just as surely.
const (
	slowAnswer = 100 * time.Millisecond
	slowBurst  = 10
)

// fewerCopies is the size of a slow shop's burst, and otherwise 0.
func (c *Checker) fewerCopies(scenario string) int {
	if scenario == "burst" && c.quickest > slowAnswer {
		return slowBurst
	}
	return 0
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
