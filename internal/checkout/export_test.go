package checkout

import (
	"context"
	"time"

	"oneorder/internal/cache"
	"oneorder/models"
)

// Hanging returns a scheme that reports each request on began, and then waits until end is closed.
func Hanging(began chan<- struct{}, end <-chan struct{}) *Scheme {
	return yours(Scheme{submit: textbook(func(ctx context.Context, a *attempt) (Result, error) {
		began <- struct{}{}
		<-end
		return a.save(ctx)
	})})
}

// Drafts returns schemes as students write them, mistakes included.
func Drafts() map[string]*Scheme {
	lock := cache.Entry{Key: "shop-wide", Value: "1", TTL: time.Hour}
	schemes := map[string]*Scheme{}
	for name, submit := range map[string]func(context.Context, *attempt) (Result, error){
		"panics": func(ctx context.Context, a *attempt) (Result, error) {
			var seen map[string]bool
			seen[a.RequestID] = true //nolint:staticcheck // this is the mistake
			return a.save(ctx)
		},
		"spins": func(ctx context.Context, a *attempt) (Result, error) {
			for {
				if holder, _ := a.redis.Claim(ctx, lock); holder == "" {
					return a.save(ctx)
				}
			}
		},
		"insists": func(ctx context.Context, a *attempt) (Result, error) {
			for {
				if _, err := a.redis.Claim(ctx, lock); err == nil {
					return a.save(ctx)
				}
			}
		},
		"polls": func(ctx context.Context, a *attempt) (Result, error) {
			for {
				if found, err := a.store.PlainReceipt(ctx, a.Shopper, a.RequestID); err != nil || found.ID != 0 {
					return refuse(models.Spent, LayerLookUp, err)
				}
			}
		},
		"forgets the TTL": func(ctx context.Context, a *attempt) (Result, error) {
			_, err := a.redis.Claim(ctx, cache.Entry{Key: "lock", Value: "1"})
			return refuse(models.Busy, LayerLock, err)
		},
		"says nothing": func(context.Context, *attempt) (Result, error) { return Result{}, nil },
		"pretends":     func(context.Context, *attempt) (Result, error) { return refuse(models.Placed, LayerWriter, nil) },
		"refuses":      func(context.Context, *attempt) (Result, error) { return refuse(models.Spent, LayerConstraint, nil) },
		"saves twice": func(ctx context.Context, a *attempt) (Result, error) {
			_, _ = a.save(ctx)
			return a.save(ctx)
		},
		"always asks": func(context.Context, *attempt) (Result, error) {
			question, err := refuse(models.Ask, "", nil)
			question.Receipt.ID = 1
			return question, err
		},
		"waits and defers": func(ctx context.Context, a *attempt) (Result, error) {
			for range 3 {
				if holder, _ := a.redis.Claim(ctx, lock); holder == "" {
					defer func() { _ = a.redis.Delete(ctx, lock.Key) }()
					return a.save(ctx)
				}
				a.clock.Sleep(ctx, time.Second)
			}
			return refuse(models.Busy, LayerLock, nil)
		},
	} {
		schemes[name] = yours(Scheme{Support: name == "refuses", submit: textbook(submit)})
	}
	return schemes
}
