package checkout

import (
	"context"
	"crypto/rand"
	"time"

	"oneorder/internal/cache"
	"oneorder/models"
)

// cachedResponse is the usual idempotency middleware: lock the request ID, run, and store the reply in Redis.
//
// Stops: a resend after the save, with its order; one during the save, with a refusal.
// Gets through: a crash between the commit and the store; a copy that arrives when the lock has
// expired; a new page. Without Redis nothing is sold.
var cachedResponse = &Scheme{Name: "cached-response", Origin: Common, submit: textbook(lockRunStore)}

func lockRunStore(ctx context.Context, a *attempt) (Result, error) {
	lock := cache.Entry{Key: "lock:" + a.RequestID, Value: rand.Text(), TTL: 30 * time.Second}
	if holder, err := a.redis.Claim(ctx, lock); err != nil || holder != "" {
		return refuse(models.Busy, LayerLock, err)
	}
	result, err := replayOrRun(ctx, a)
	_ = a.redis.Release(ctx, lock)
	return result, err
}

// replayOrRun is safe only for as long as the lock lasts.
func replayOrRun(ctx context.Context, a *attempt) (Result, error) {
	key := "reply:" + a.RequestID
	stored, err := a.redis.Get(ctx, key)
	if reply, found := parseReceipt(stored); err != nil || found {
		return Result{Decision: models.Repeat(reply, a.draft.Digest), Layer: LayerReceipt}, err
	}

	result, err := a.save(ctx)
	if result.Outcome == models.Placed { // the order has committed, and Redis does not know it yet
		_ = a.redis.Set(ctx, cache.Entry{Key: key, Value: formatReceipt(result.Receipt), TTL: FormLifetime})
	}
	return result, err
}
