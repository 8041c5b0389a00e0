package checkout

import (
	"context"
	"math/rand/v2"
	"strconv"
	"time"

	"oneorder/internal/cache"
)

const (
	// lockLease is how long Redis keeps a lock that nobody releases. It is longer than a healthy save.
	// If a save takes longer still, two copies reach the writer, which places only one.
	lockLease = 5 * time.Second
	// lockWait is how long a request waits for a lock before it goes on without it. It is the delay
	// that a crashed holder causes.
	lockWait = 2 * time.Second
)

// newLock names the lock after the shopper and the order's fingerprint, not the request ID. So the same
// order under two IDs also takes turns. The value is random, so only this attempt can release the lock.
func (a *attempt) newLock() cache.Entry {
	return cache.Entry{
		Key:   "lock:" + string(a.Shopper) + ":" + strconv.FormatUint(uint64(a.draft.Fingerprint), 36),
		Value: strconv.FormatUint(rand.Uint64(), 36),
		TTL:   lockLease,
	}
}

// waitFor tries for the lock, with growing pauses. It returns when it holds the lock, when it has
// waited for lockWait, or when Redis fails. If the holder places this very order meanwhile, it
// returns that order.
func (a *attempt) waitFor(ctx context.Context, lock cache.Entry) (repeat Result, found bool) {
	var waited time.Duration
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond, lockWait-waited) {
		// The lock holds our own value if a cluster client sent the command twice.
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
