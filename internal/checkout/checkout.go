// Package checkout turns a submission into at most one order, under one of several schemes.
// Start with layered.go. The package knows nothing of HTTP.
package checkout

import (
	"context"
	"time"

	"oneorder/internal/cache"
	"oneorder/internal/clock"
	"oneorder/internal/input"
	"oneorder/models"
)

// Store is all that a scheme needs of the database.
type Store interface {
	Save(ctx context.Context, draft *models.Draft) (models.Decision, error)
	Receipt(ctx context.Context, shopper models.ShopperID, requestID string) (models.Receipt, error)
	PlainReceipt(ctx context.Context, shopper models.ShopperID, requestID string) (models.Receipt, error)
	Generation() string
}

// Checkout is one shop's checkout.
type Checkout struct {
	Scheme *Scheme // for the form; the API always uses Layered
	Store  Store
	Redis  *cache.Client
	Clock  clock.Clock
	// Observe is told how each submission ended.
	Observe func(ctx context.Context, report Report)
	// OnPanic, if set, is shown a scheme's panic, on its goroutine. The panic then goes on.
	OnPanic func(ctx context.Context, value any)
}

// Submission is one arrival of an order, as typed.
type Submission struct {
	SignedRequestID
	Customer models.Customer
	Lines    models.Lines
	models.Delivery
	Payment     string // "card", or empty or "on-delivery"
	CardOffered bool
	ShownCents  *int64
	RepeatOf    models.OrderID

	corrects *correction // see Correcting
}

// Layer is the part of the shop that decided.
type Layer string

// The layers, from the first that a submission meets to the last.
const (
	LayerRequestID  Layer = "request-id" // the one-time ID in Redis
	LayerReceipt    Layer = "receipt"    // the copy of the order in Redis
	LayerLookUp     Layer = "look-up"    // a read of the database, away from the writer
	LayerFields     Layer = "fields"
	LayerLock       Layer = "lock"
	LayerIndex      Layer = "index"      // a look-up in the index of request IDs, under the write lock
	LayerConstraint Layer = "constraint" // that index itself, which refused the insert
	LayerQuestion   Layer = "question"
	LayerWriter     Layer = "writer"
)

// Result is what became of a submission.
type Result struct {
	models.Decision
	Layer    Layer
	Problems input.Problems // for Invalid
	Digest   string
}

// Confirms reports whether the result is the very order that was submitted.
func (r Result) Confirms() bool { return r.Outcome == models.Placed || r.Outcome == models.Replayed }

// Report is a submission and its end.
type Report struct {
	*Submission
	Result
	Began time.Time

	scheme *Scheme
}

// Show prepares for a form that carries this request ID. Should Redis miss the ID, the scheme deals with it on submit.
func (c *Checkout) Show(ctx context.Context, id SignedRequestID) {
	if c.Scheme.RedisID {
		session := c.Redis.Session()
		_ = session.Set(ctx, cache.Entry{Key: id.idKey(), Value: "1", TTL: FormLifetime})
	}
}

// Submit runs to its end even if the client leaves, so that no lock is stranded and no receipt is
// missing. After an error the order may or may not exist.
func (c *Checkout) Submit(ctx context.Context, s Submission) (Result, error) {
	if c.OnPanic != nil {
		defer func() {
			if value := recover(); value != nil {
				c.OnPanic(ctx, value)
				panic(value)
			}
		}()
	}
	a := newAttempt(c, s)
	result, err := a.scheme.submit(context.WithoutCancel(ctx), a)
	result.Digest = a.draft.Digest
	if err != nil {
		result.Outcome = models.Unknown
	}
	c.Observe(ctx, Report{&a.Submission, result, a.began, a.scheme})
	return result, err
}
