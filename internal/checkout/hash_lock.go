package checkout

import (
	"context"
	"strconv"
	"time"

	"oneorder/internal/cache"
	"oneorder/models"
)

// hashLock needs no request ID. It locks a hash of the order, saves, and unlocks.
//
// Stops: a copy that arrives while the first is being saved.
// Gets through: any copy that arrives later, for the unlock leaves no trace of the order. Also,
// different orders with one hash block each other, and a slow request frees another's lock.
// Without Redis nothing is sold.
var hashLock = &Scheme{Name: "hash-lock", Origin: Article4, submit: textbook(lockHashSave)}

func lockHashSave(ctx context.Context, a *attempt) (Result, error) {
	d := &a.draft
	hash := hashCode(d.Lines.String() + d.Name + d.Phone + d.Country + d.Address + d.Postcode + d.Note)
	lock := cache.Entry{Key: "lock:" + hash, Value: hash, TTL: time.Minute}
	if holder, err := a.redis.Claim(ctx, lock); err != nil || holder != "" {
		return refuse(models.Busy, LayerLock, err)
	}

	result, err := a.save(ctx)

	// This is meant to ask "is it still mine?", but every copy stores the same value.
	if holder, _ := a.redis.Get(ctx, lock.Key); holder == hash {
		_ = a.redis.Delete(ctx, lock.Key)
	}
	return result, err
}

// hashCode is the usual 32-bit string hash. "Flat 1a" and "Flat 2B" have the same one.
func hashCode(text string) string {
	var hash int32
	for _, r := range text {
		hash = 31*hash + r
	}
	return strconv.Itoa(int(hash))
}
