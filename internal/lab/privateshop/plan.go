package privateshop

import (
	"context"
	"time"

	"oneorder/internal/faults"
)

// slowness is what Slow adds to a save. It is long enough for a second click.
const slowness = 1500 * time.Millisecond

// plan is the faults.Plan that follows the switches. It is the shop's clock too.
type plan struct{ *Shop }

func (p plan) Strikes(ctx context.Context, fault faults.Fault) bool {
	return p.strikes(ctx, Switch(fault))
}

func (p plan) strikes(ctx context.Context, which Switch) (struck bool) {
	arrival := arrivalOf(ctx)
	if arrival == nil {
		return which == RedisDown && p.isOn(RedisDown)
	}
	p.change(func() { struck = p.strike(arrival, which) })
	return struck
}

func (p plan) Hold(ctx context.Context, point faults.Point) {
	switch point {
	case faults.BeforeLock:
		p.holdFor(ctx, HoldLock)
	case faults.BeforeSave:
		if p.strikes(ctx, Slow) {
			p.clock.Sleep(ctx, slowness)
		}
		p.holdFor(ctx, HoldLock, HoldBefore, HoldAll)
	case faults.AfterSave:
		p.holdFor(ctx, HoldAfter)
	}
}

func (p plan) Now() time.Time { return p.clock.Now() }

// Sleep is called by a submission that waits for a lock. As in the grid, its patience does not run out
// while another is held, so the count does not depend on how fast the tester is.
func (p plan) Sleep(ctx context.Context, d time.Duration) {
	p.step(ctx)
	if arrival := arrivalOf(ctx); arrival != nil {
		var over <-chan struct{}
		p.change(func() {
			for _, hold := range p.holds {
				over, arrival.Stage = hold.over, Waiting
			}
		})
		if over != nil {
			<-over
			p.change(func() { arrival.Stage = Running })
		}
	}
	p.clock.Sleep(ctx, d)
}
