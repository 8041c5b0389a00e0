package lab

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"oneorder/internal/checkout"
	"oneorder/internal/clock"
	"oneorder/models"
)

// Switch is a fault that a tester can turn on.
type Switch string

// The first five turn themselves off when they have struck.
const (
	LoseResponse Switch = "lose-response"
	LoseRequest  Switch = "lose-request"
	FailSave     Switch = "fail-save"
	HoldBefore   Switch = "hold-before"
	HoldAfter    Switch = "hold-after"
	Slow         Switch = "slow"
	GuardOff     Switch = "guard-off"
	RedisDown    Switch = "redis-down"

	crash Switch = "crash" // only in scenarios
)

// Switches lists those that a tester has.
func Switches() []Switch {
	return []Switch{LoseResponse, LoseRequest, FailSave, HoldBefore, HoldAfter, Slow, GuardOff, RedisDown}
}

// Bench is a tester's private shop, with switches and a log.
type Bench struct {
	ID     string
	Scheme *checkout.Scheme

	sandbox
	clock    clock.Wall
	examples models.OrderID // the last of the orders that came with it
	tester   string
	opened   time.Time
	idle     *time.Timer
	users    sync.WaitGroup
	closing  chan struct{}

	mu       sync.Mutex
	version  int
	switches map[Switch]bool
	arrivals []*Arrival
	count    int
	lastPost func() *http.Request
	released chan struct{}
	jumped   time.Duration
}

// Arrival is one submission in a private shop's log.
type Arrival struct {
	N         int
	RequestID string         // shortened
	Outcome   models.Outcome // empty until it is decided
	Layer     checkout.Layer
	Order     models.OrderID
	Product   models.Product // of its first line, as it was afterwards
	Fault     Switch
	Held      bool
}

// Panel is a private shop's state.
type Panel struct {
	Version  int // changes whenever the rest does
	Switches map[Switch]bool
	Arrivals []Arrival // newest first
	Orders   int       // the tester's own, that stand
	Keys     []string
	Holding  bool
	CanSend  bool
	Jumped   time.Duration
}

// Base is the path under which the private shop is mounted.
func (b *Bench) Base() string { return "/lab/shops/" + b.ID }

func (b *Bench) change(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	b.version++
}

// Panel reads the state.
func (b *Bench) Panel(ctx context.Context) (panel Panel, err error) {
	b.mu.Lock()
	panel = Panel{Version: b.version, Switches: maps.Clone(b.switches), CanSend: b.lastPost != nil, Jumped: b.jumped}
	for _, arrival := range slices.Backward(b.arrivals) {
		panel.Arrivals, panel.Holding = append(panel.Arrivals, *arrival), panel.Holding || arrival.Held
	}
	b.mu.Unlock()
	if panel.Keys, err = b.keys.list(); err != nil {
		return panel, err
	}
	panel.Orders, err = b.Store.StandingOrders(ctx, b.examples)
	return panel, err
}

// Set turns a switch on or off.
func (b *Bench) Set(s Switch, on bool) {
	if slices.Contains(Switches(), s) {
		b.change(func() { b.switches[s] = on })
	}
}

// Release lets every held request go on.
func (b *Bench) Release() {
	b.change(func() {
		close(b.released)
		b.released = make(chan struct{})
	})
}

// MaxResend is the most copies that Resend sends.
const MaxResend = 50

// Resend sends the last submission again, n times at once, and does not wait for the replies.
func (b *Bench) Resend(n int) {
	var post func() *http.Request
	b.change(func() { post = b.lastPost })
	for i := 0; i < min(n, MaxResend) && post != nil; i++ {
		b.users.Go(func() { b.Serve(httptest.NewRecorder(), post()) })
	}
}

// Flush empties this shop's share of Redis.
func (b *Bench) Flush() error {
	defer b.change(func() {})
	return b.keys.drop("")
}

// Jump moves this shop's clock forward, and expires its keys to match.
func (b *Bench) Jump(d time.Duration) error {
	defer b.change(func() { b.jumped += d })
	b.clock.Jump(d)
	return b.keys.expire()
}
