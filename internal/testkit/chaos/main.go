//go:build unix

// Command chaos tests the promise from outside. Shoppers order through nginx while a seeded schedule
// kills and pauses the real processes behind it; then what they were told is held against the database,
// and the database against the payment provider's books.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/sync/errgroup"
)

type config struct {
	Variant  string `default:"postgres" enum:"postgres,sqlite,cluster,sentinel" help:"postgres: 3 instances, PostgreSQL and one Redis. cluster, sentinel: the same with that Redis. sqlite: 1 instance with its embedded Redis."`
	Scheme   string `default:"layered"`
	Intents  int    `default:"100000"`
	Faults   int    `default:"120"`
	Shoppers int    `default:"512" help:"How many are at work at once."`
	Seed     uint64 `default:"1" help:"It decides the intents and the faults, not how they interleave."`
}

func main() {
	var c config
	kong.Parse(&c)
	debug.SetGCPercent(400) // the shoppers share the cores with the shop
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	r, err := c.run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "chaos:", err)
		os.Exit(2)
	}
	fmt.Print(r)
	if len(r.violations) > 0 {
		os.Exit(1)
	}
}

type report struct {
	config
	took                        time.Duration
	traffic                     *traffic
	faults                      map[string]int
	orders                      int
	chargedCents, refundedCents int64
	violations                  []violation
}

func (r report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s, %s, seed %d: %d intents and %d faults in %s\n  faults      %v\n  submissions %v\n",
		r.Variant, r.Scheme, r.Seed, r.Intents, r.Faults, r.took.Round(time.Second), r.faults, r.traffic.answers)
	fmt.Fprintf(&text, "  besides     %v\n  orders      %d\n  cents       %d charged, %d refunded\n  violations  %d\n",
		r.traffic.others, r.orders, r.chargedCents, r.refundedCents, len(r.violations))
	for _, v := range r.violations[:min(10, len(r.violations))] {
		fmt.Fprintf(&text, "    %s: %s\n", v.rule, v.detail)
	}
	return text.String()
}

func (c config) run(ctx context.Context) (r report, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	site, err := startSite(c)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, site.close()) }()

	start := time.Now()
	r = report{config: c, traffic: newTraffic(site), faults: map[string]int{}}
	intents, queue := drawIntents(c), make(chan *intent)
	work, working := errgroup.WithContext(ctx)
	for range c.Shoppers {
		work.Go(func() error {
			for i := range queue {
				r.traffic.pursue(working, i)
			}
			return working.Err()
		})
	}
	// Each fault comes with its share of the intents, so that none strikes an idle shop.
	schedule := drawFaults(c, site)
	for n := 0; n <= len(schedule) && working.Err() == nil; n++ {
		struck := make(chan struct{})
		work.Go(func() error {
			defer close(struck)
			if n == 0 {
				return nil
			}
			r.faults[schedule[n-1].name]++
			return schedule[n-1].strike()
		})
		for _, i := range intents[n*len(intents)/(len(schedule)+1) : (n+1)*len(intents)/(len(schedule)+1)] {
			queue <- i
		}
		<-struck
	}
	close(queue)
	if err := work.Wait(); err != nil {
		return r, err
	}
	r.took = time.Since(start)

	stored, err := site.settle(ctx, r.traffic.others[charged])
	r.orders, r.violations = len(stored.orders), append(check(intents, stored), balance(intents, stored)...)
	r.chargedCents, r.refundedCents = stored.totals()
	return r, err
}
