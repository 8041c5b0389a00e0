package privateshop

import (
	"cmp"
	"context"

	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/internal/lab/throwaway"
	"oneorder/models"
)

// step is called before each thing that a scheme does. It stops a submission that loops.
func (s *Shop) step(ctx context.Context) {
	arrival := arrivalOf(ctx)
	if arrival == nil {
		return
	}
	s.mu.Lock()
	arrival.steps++
	loops := arrival.steps > throwaway.MostSteps
	s.mu.Unlock()
	if loops {
		s.stopFor(ctx, throwaway.ErrLoops)
	}
}

// stopFor ends the calling request with no reply, unless the mistake is nil.
func (s *Shop) stopFor(ctx context.Context, mistake error) {
	if mistake != nil {
		s.logMistake(ctx, mistake)
		faults.HangUp()
	}
}

// logMistake keeps a submission's first one. A nil error is none.
func (s *Shop) logMistake(ctx context.Context, err error) {
	if arrival := arrivalOf(ctx); arrival != nil && err != nil {
		s.change(func() { arrival.Mistake = cmp.Or(arrival.Mistake, err.Error()) })
	}
}

// steppedStore counts each of a scheme's calls to the database as a step.
type steppedStore struct {
	checkout.Store
	shop *Shop
}

func (s steppedStore) Save(ctx context.Context, draft *models.Draft) (models.Decision, error) {
	s.shop.step(ctx)
	return s.Store.Save(ctx, draft)
}

func (s steppedStore) Receipt(ctx context.Context, shopper models.ShopperID, requestID string) (models.Receipt, error) {
	s.shop.step(ctx)
	return s.Store.Receipt(ctx, shopper, requestID)
}

func (s steppedStore) PlainReceipt(ctx context.Context, shopper models.ShopperID, requestID string) (models.Receipt, error) {
	s.shop.step(ctx)
	return s.Store.PlainReceipt(ctx, shopper, requestID)
}
