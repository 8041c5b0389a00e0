package checkout

import (
	"context"
	"math/rand/v2"
	"strconv"
	"time"

	"oneorder/internal/cache"
)

const (
	// lockLease outlasts any healthy save. If it does not, the writer still decides rightly.
	lockLease = 5 * time.Second
	// lockWait is what a dead holder costs the next request.
	lockWait = 2 * time.Second
)

// newLock is on the shopper and the fingerprint, so it also lines up look-alikes under different IDs.
// Its value is this attempt's alone, so nobody else releases it.
func (a *attempt) newLock() cache.Entry {
	return cache.Entry{
		Key:   "lock:" + string(a.Shopper) + ":" + strconv.FormatUint(uint64(a.draft.Fingerprint), 36),
		Value: strconv.FormatUint(rand.Uint64(), 36),
		TTL:   lockLease,
	}
}

// waitFor returns when it holds the lock, has waited long enough, or finds that the holder placed
// this very order.
func (a *attempt) waitFor(ctx context.Context, lock cache.Entry) (repeat Result, found bool) {
	var waited time.Duration
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond, lockWait-waited) {
		// Our own value means that a first try got through and its reply did not.
		holder, _ := a.redis.Claim(ctx, lock)
		if holder == "" || holder == lock.Value || waited >= lockWait {
			return Result{}, false
		}
		a.clock.Sleep(ctx, pause)
		waited += pause
		if repeat, found = a.fromReceipt(ctx); found {
			repeat.Layer = LayerLock
			return repeat, true
		}
	}
}
