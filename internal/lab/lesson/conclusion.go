package lesson

import (
	"context"
	"slices"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/inprocess"
)

// Column is one scheme's run of every scenario.
type Column []*lab.Run

// With returns the runs that have a verdict.
func (c Column) With(verdict lab.Verdict) Column {
	return slices.DeleteFunc(slices.Clone(c), func(run *lab.Run) bool { return run.Verdict != verdict })
}

// RedisCommands counts those of all the runs.
func (c Column) RedisCommands() (commands int) {
	for _, run := range c {
		for _, cost := range run.Costs {
			commands += cost.RedisCommands
		}
	}
	return commands
}

// Conclusion is the evidence that the database gives correctness, and that Redis absorbs repeats.
type Conclusion struct {
	Advice  Column  // hash-support, which the article recommends
	Key     Column  // unique-replay
	NoRedis Column  // layered, with Redis stopped throughout
	Repeat  Checked // layered answers a repeat from Redis
}

// Holds reports whether the runs bear the conclusion out.
func (c Conclusion) Holds() bool {
	// No key can help a shopper who starts again. It has to be enough for everything else.
	keyFails := slices.ContainsFunc(c.Key, func(run *lab.Run) bool { return run.Verdict != lab.OK && run.Scenario.Group != lab.GroupUser })
	return !keyFails && c.Key.RedisCommands() == 0 && len(c.NoRedis.With(lab.OK)) == len(c.NoRedis) && c.Repeat.Holds()
}

// Conclude makes the runs.
func Conclude(ctx context.Context, runner *inprocess.Runner) (c Conclusion, err error) {
	column := func(scheme string, scenarios []lab.Scenario) (Column, error) {
		return runner.Grid(ctx, []*checkout.Scheme{checkout.SchemeNamed(scheme)}, scenarios)
	}
	var withoutRedis []lab.Scenario
	for _, scenario := range lab.Scenarios() {
		withoutRedis = append(withoutRedis, scenario.WithoutRedis())
	}
	if c.Advice, err = column("hash-support", lab.Scenarios()); err != nil {
		return c, err
	}
	if c.Key, err = column("unique-replay", lab.Scenarios()); err != nil {
		return c, err
	}
	if c.NoRedis, err = column("layered", withoutRedis); err != nil {
		return c, err
	}
	c.Repeat, err = Passage{"conclusion.repeat", []Claim{absorbed()}}.Check(ctx, runner)
	return c, err
}
