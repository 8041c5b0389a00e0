package inprocess

import (
	"context"
	"time"

	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/internal/lab"
	"oneorder/internal/lab/throwaway"
)

// options makes the target the shop's faults.Plan and its clock, and has it record what the shop does.
func (t *target) options() throwaway.Options {
	return throwaway.Options{
		Scheme: t.scheme, ManualCheck: true, Clock: t, Redis: t.recordRedis, OnSQL: t.sql.add,
		WrapStore: func(store checkout.Store) checkout.Store { return faults.Store(t, recordedStore{store, t}) },
		Observe:   func(ctx context.Context, report checkout.Report) { requestOf(ctx).report = report },
		OnPanic:   t.onPanic,
		OnSkip:    func(ctx context.Context) { t.step(ctx) },
	}
}

// Strikes causes the fault that the scenario gave this request.
func (t *target) Strikes(ctx context.Context, fault faults.Fault) bool {
	if fault == faults.RedisDown {
		return t.redisDown.Load()
	}
	r := requestOf(ctx)
	if fault != r.Fault {
		return false
	}
	switch fault {
	case faults.FailSave:
		t.record(r, lab.Event{From: lab.Shop, To: lab.Database, Note: "save", Act: lab.ActUnavailable, Reply: faults.ErrSave.Error(), Fault: true})
	case faults.Crash:
		r.crashed = true
		t.record(r, lab.Event{From: lab.Shop, To: lab.Shop, Note: "crash", Fault: true})
	}
	return true
}

// Hold stalls a request once, at its point or the first one after it. So under a scheme that takes
// no lock, a request that was to be held before the lock is held before the save.
func (t *target) Hold(ctx context.Context, point faults.Point) {
	r := requestOf(ctx)
	if r.Hold == 0 || point < r.Hold {
		return
	}
	r.Hold = 0
	note := "held-before-save"
	if point == faults.BeforeLock {
		note = "held-before-lock"
	}
	t.stall(r, lab.Event{From: lab.Shop, To: lab.Shop, Note: note, Fault: true})
}

// Now is the shop's time, which stands still unless a request sleeps or the shop restarts.
func (t *target) Now() time.Time { return time.Unix(0, t.now.Load()) }

// Sleep is called by a request that waits for a lock. It stalls, and the time passes when it is released.
func (t *target) Sleep(ctx context.Context, d time.Duration) {
	t.stall(t.step(ctx), lab.Event{From: lab.Shop, To: lab.Shop, Note: "waits"})
	_ = t.advance(d) // if Redis has failed, the next look at the shop's state fails the run
}

func (t *target) stall(r *request, why lab.Event) {
	t.record(r, why)
	r.Stall()
	t.progress()
	t.sql.follow(r) // other requests have moved meanwhile
}
