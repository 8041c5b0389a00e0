package models

import (
	"context"
	"time"

	"gorm.io/gorm"

	"oneorder/internal/batch"
)

// Draft is an order that the shopper wants, with the checks that its scheme asks for.
type Draft struct {
	Shopper  ShopperID
	Customer Customer
	// RequestID goes under the unique index. Empty is stored as NULL, and stops nothing.
	RequestID   string
	Digest      string
	Fingerprint int64
	Lines       Lines // merged
	Delivery
	Keys
	ShownCents *int64  // the total that the shopper agreed to, if any
	RepeatOf   OrderID // the earlier order that the shopper knows of
	Expired    bool    // the form is too old to place a new order
	Ask        bool    // ask before placing a look-alike
}

// Outcome is what became of a submission. Only Placed writes anything.
type Outcome string

// The outcomes, in the order in which the writer tries them.
const (
	Replayed Outcome = "replayed" // this order exists already
	Edited   Outcome = "edited"   // another order exists under this request ID
	Expired  Outcome = "expired"
	Ask      Outcome = "ask"     // it looks like a recent order
	Changed  Outcome = "changed" // the total is another, or a product is gone
	SoldOut  Outcome = "sold-out"
	Placed   Outcome = "placed"
)

// Decision is the writer's answer to a draft.
type Decision struct {
	Outcome Outcome
	// Receipt is the new order, or the earlier one for Replayed, Edited and Ask.
	Receipt Receipt
	// For Changed and SoldOut: the product that is gone or short, its stock, and today's total.
	SKU        string
	Stock      int
	TotalCents int64
}

// Repeat is the decision for a submission whose request ID has an order already.
func Repeat(earlier Receipt, digest string) Decision {
	if earlier.Digest == digest {
		return Decision{Outcome: Replayed, Receipt: earlier}
	}
	return Decision{Outcome: Edited, Receipt: earlier}
}

const (
	batchSize    = 256 // a few milliseconds under the write lock
	batchBacklog = 32  // under a second of work when the database is well
	// When it is not, a draft that has waited this long is turned away, while its client still listens.
	longestWait = 10 * time.Second
)

type saving struct {
	draft    *Draft
	queued   time.Time
	decision Decision
	err      error
}

// Save decides a draft. Drafts that wait together share a transaction, and none is answered before
// its commit, whether or not the client is still there. After an error the outcome is unknown.
func (s *Store) Save(_ context.Context, draft *Draft) (Decision, error) {
	save := saving{draft: draft, queued: time.Now()}
	if err := s.saves.Do(&save); err != nil {
		return Decision{}, err
	}
	if save.err != nil {
		return Decision{}, save.err
	}
	return save.decision, nil
}

func (s *Store) commit(saves []*saving) {
	err := batch.ErrFull
	if time.Since(saves[0].queued) < longestWait {
		err = s.write(context.Background(), func(tx *gorm.DB) error {
			book, err := s.openLedger(tx, saves)
			if err != nil {
				return err
			}
			for _, save := range saves {
				save.decision = book.decide(save.draft)
			}
			return book.store(tx)
		})
	}
	for _, save := range saves {
		save.err = err
	}
	if s.opts.OnBatch != nil {
		s.opts.OnBatch(len(saves))
	}
}
