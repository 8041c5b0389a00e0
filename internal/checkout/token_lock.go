package checkout

import (
	"context"
	"time"

	"oneorder/internal/cache"
	"oneorder/models"
)

// tokenLock keeps the request ID in Redis: check it, lock it, save, delete it, unlock.
//
// Stops: a resend during the save (locked) or after it (ID gone).
// Gets through: a request that checks before the delete and locks after the unlock; one that
// arrives when the lock has expired; a crash before the delete; a new page. If Redis is down or
// has lost the ID, the order is lost.
var tokenLock = &Scheme{Name: "token-lock", Origin: Article3, RedisID: true, submit: textbook(checkLockSave)}

func checkLockSave(ctx context.Context, a *attempt) (Result, error) {
	if stored, err := a.redis.Get(ctx, a.idKey()); err != nil || stored == "" {
		return refuse(models.Spent, LayerRequestID, err)
	}

	// The check above may be out of date by now.
	lock := cache.Entry{Key: "lock:" + a.RequestID, Value: "1", TTL: 30 * time.Second}
	if holder, err := a.redis.Claim(ctx, lock); err != nil || holder != "" {
		return refuse(models.Busy, LayerLock, err)
	}

	result, err := a.save(ctx)
	if result.Outcome == models.Placed {
		_ = a.redis.Delete(ctx, a.idKey()) // if this never runs, the ID orders again
	}
	_ = a.redis.Delete(ctx, lock.Key)
	return result, err
}
