// Command benchmark measures real processes with wrk, on Linux. It is a module of its own, so that the
// peer's dependencies stay out of the shop's.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type config struct {
	Suites   []string       `arg:"" optional:"" default:"core,once" enum:"core,once,wide,schemes,desk,soak,cards,upgrade" help:"Any of ${enum}."`
	Rounds   int            `default:"3" help:"Each figure is the median of this many."`
	Duration time.Duration  `default:"6s" help:"Of one trial."`
	Soak     time.Duration  `default:"5m" help:"Of one trial of the suite soak."`
	Watch    time.Duration  `default:"15s" help:"Of each stage in which the suite cards watches a shop whose provider hangs."`
	Against  string         `type:"existingfile" placeholder:"BINARY" help:"Another build of the shop, with which the suite cards compares, and from which the suite upgrade starts."`
	Only     *regexp.Regexp `placeholder:"REGEXP" help:"Run only the trials whose names match."`
	Chart    string         `placeholder:"FILE" help:"Draw the new-order figures of the suite core as SVG."`
}

func main() {
	var c config
	kong.Parse(&c)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := c.run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func (c config) run(ctx context.Context) (err error) {
	r, err := newRig(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	for _, suite := range c.Suites {
		switch suite {
		case "core":
			err = c.compare(r, coreTrials())
		case "once":
			err = c.compare(r, onceTrials())
		case "wide":
			err = c.compare(r, wideTrials())
		case "schemes":
			err = c.compare(r, schemeTrials())
		case "desk":
			err = timePages(r)
		case "cards":
			err = c.cards(r)
		case "upgrade":
			err = c.upgrade(r)
		case "soak":
			err = c.soak(r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c config) wants(name string) bool { return c.Only == nil || c.Only.MatchString(name) }

// compare runs each trial once in every round, so that a slow minute of the machine falls on all alike.
func (c config) compare(r *rig, trials []trial) error {
	trials = slices.DeleteFunc(trials, func(t trial) bool { return !c.wants(t.name) })
	rounds := map[string][]figures{}
	for round := range c.Rounds {
		for _, t := range trials {
			f, err := r.measure(t, c.Duration)
			if err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
			fmt.Fprintf(os.Stderr, "round %d: %-50s %7.0f a second\n", round+1, t.name, f.rate)
			rounds[t.name] = append(rounds[t.name], f)
		}
	}

	fmt.Println("\n| Trial | A second | Ratio | Median ms | p99 ms | CPU µs | Peak MB |\n|---|--:|---|--:|--:|--:|--:|")
	rate := func(name string) float64 { return median(rounds[name], func(f figures) float64 { return f.rate }) }
	for _, t := range trials {
		all, ratio := rounds[t.name], ""
		if rounds[t.against] != nil {
			ratio = fmt.Sprintf("%.2f × %s", rate(t.name)/rate(t.against), t.against)
		}
		fmt.Printf("| %s | %.0f | %s | %.1f | %.1f | %.0f | %.0f |\n", t.name, rate(t.name), ratio,
			median(all, func(f figures) float64 { return f.p50 }),
			median(all, func(f figures) float64 { return f.p99 }), median(all, func(f figures) float64 { return f.cpu }),
			median(all, func(f figures) float64 { return f.peak }))
	}
	if c.Chart != "" && rounds[peerNew] != nil && rounds[shopNew] != nil {
		return drawChart(c.Chart, rate)
	}
	return nil
}

func median[T any, N cmp.Ordered](all []T, of func(T) N) N {
	return of(slices.SortedFunc(slices.Values(all), func(a, b T) int { return cmp.Compare(of(a), of(b)) })[len(all)/2])
}

func (c config) soak(r *rig) error {
	fmt.Println("\n| Load | A second | Longest ms | MB after each fifth | Peak MB |\n|---|--:|--:|---|--:|")
	for _, t := range soakTrials() {
		if !c.wants(t.name) {
			continue
		}
		f, err := r.measure(t, c.Soak)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		fmt.Printf("| %s | %.0f | %.0f | %.0f | %.0f |\n", t.name, f.rate, f.longest, f.memory, f.peak)
	}
	return nil
}
