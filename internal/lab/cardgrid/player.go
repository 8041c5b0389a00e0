package cardgrid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"oneorder/internal/cache"
	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/internal/lab"
	"oneorder/internal/lab/cashiers"
	"oneorder/internal/lab/throwaway"
	"oneorder/internal/shopper"
	"oneorder/internal/stripe/testprovider"
)

// longestRun only ends a run that hangs.
const longestRun = 30 * time.Second

// player plays one cell. Only one request moves at a time: any other has ended, or waits at the gate.
type player struct {
	shop    *throwaway.Shop
	browser *shopper.Browser
	clock   stillClock
	running sync.WaitGroup

	pages    map[string]string     // the session whose page each tab shows
	notices  []testprovider.Notice // that wait to be delivered
	sent     int                   // deliveries so far
	loseNext bool
	hold     *hold

	mu     sync.Mutex // for a run that fails while a request is held
	events []lab.Event
	books  lab.Books       // as at the last event
	stored map[string]bool // the keys and sessions whose storing is on the timeline
	err    error
}

// hold is a step whose request waits for the provider's reply.
type hold struct {
	gate     *faults.Gate
	onlyPost bool
	armed    bool
	done     chan error
}

// Play plays a scenario in a new shop, which it then deletes. An error means that the lab could not make the run.
func Play(ctx context.Context, factory *throwaway.Factory, cashier *cashiers.Cashier, which lab.Scenario) (*lab.Run, error) {
	s, ok := named(which.Name)
	if !ok {
		return nil, fmt.Errorf("the payment grid has no row %s", which.Name)
	}
	began, p := time.Now(), &player{pages: map[string]string{}, stored: map[string]bool{}}
	p.clock.now.Store(began.UnixNano())
	var err error
	p.shop, err = factory.Open(ctx, throwaway.Options{
		Scheme: checkout.Layered, ManualCheck: true, Clock: &p.clock,
		Redis: func(ctx context.Context, cmds []*cache.Command, send cache.Send) error {
			return send(ctx, cmds)
		},
		Cards: &throwaway.Cards{Cashier: cashier, Call: p.call, Notify: func(n testprovider.Notice) { p.notices = append(p.notices, n) }},
	})
	if err != nil {
		return nil, err
	}
	p.browser = shopper.NewBrowser("http://localhost", throwaway.Transport(p.browse))

	playing, stop := context.WithTimeout(ctx, longestRun)
	err = inTurn(inTurn(s.steps...), ending())(playing, p)
	stop() // this opens the gate, if an error has left a request there
	p.running.Wait()

	run := &lab.Run{
		Scheme: cashier.Name, Scenario: s.Scenario, Events: p.events, Books: p.books, Orders: standing(p.books),
		Verdict: p.books.Verdict(), Cause: s.causes[slices.Index(cashiers.All(), cashier)], Took: time.Since(began),
	}
	if err = cmp.Or(err, p.err); err != nil {
		run.Verdict, run.Error = lab.Failed, err.Error()
	}
	return run, errors.Join(ctx.Err(), p.shop.Close())
}

func standing(b lab.Books) int {
	if b.Stands() {
		return 1
	}
	return 0
}

// stillClock moves only when a step moves it.
type stillClock struct{ now atomic.Int64 }

func (c *stillClock) Now() time.Time                           { return time.Unix(0, c.now.Load()) }
func (c *stillClock) Sleep(_ context.Context, d time.Duration) { c.now.Add(int64(d)) }
