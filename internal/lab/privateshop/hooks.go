package privateshop

import (
	"context"
	"time"

	"oneorder/internal/cache"
	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/internal/lab/throwaway"
	"oneorder/models"
)

// options connects the shop to its switches and its log.
func (s *Shop) options() throwaway.Options {
	return throwaway.Options{
		Scheme: s.Scheme, Base: s.Base(), Clock: plan{s}, Redis: s.hookRedis, Observe: s.logDecision, Cards: s.cards(),
		WrapStore: func(store checkout.Store) checkout.Store { return faults.Store(plan{s}, steppedStore{store, s}) },
		OnSkip:    s.step,
		OnPanic:   func(ctx context.Context, value any) { s.logMistake(ctx, throwaway.PanicError(value)) },
	}
}

// lockLifetime replaces each scheme's own. It is longer than longestHold, so that a held request's
// lock expires when the tester jumps the clock, and not while they are reading.
const lockLifetime = time.Minute

func (s *Shop) hookRedis(ctx context.Context, cmds []*cache.Command, send cache.Send) error {
	s.step(ctx)
	s.stopFor(ctx, throwaway.CommandError(cmds))
	if cmds[0].Op == cache.Claim {
		cmds[0].TTL = lockLifetime
	}
	return faults.Redis(plan{s})(ctx, cmds, send)
}

// logDecision fills in a submission's line of the log.
func (s *Shop) logDecision(ctx context.Context, report checkout.Report) {
	arrival := arrivalOf(ctx)
	if arrival == nil {
		return
	}
	s.stopFor(ctx, throwaway.ResultError(report.Result))
	var product models.Product
	if catalogue, err := s.shop.Store.Catalogue(); err == nil && len(report.Lines) > 0 {
		product, _ = catalogue.Find(report.Lines[0].SKU)
	}
	s.change(func() {
		arrival.RequestID, arrival.Product = throwaway.Abbreviate(report.RequestID), product
		arrival.Outcome, arrival.Layer, arrival.Order = report.Outcome, report.Layer, report.Receipt.ID
	})
}
