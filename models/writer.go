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
	Replaces   OrderID // an order of the same customer, to be cancelled if this one is placed

	// A form showed the prices in Lines, and its order takes FromCart out of the customer's cart.
	ByForm   bool
	FromCart Lines
	CartID   string // if set, only the cart that has this ID can be ordered
}

// Decision is the writer's answer to a draft.
type Decision struct {
	Outcome Outcome
	// Receipt is the new order, or the earlier one for Replayed, Edited, TooLate and Ask.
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

// job is one caller's share of a batch: a draft to decide, or a change to a cart.
type job struct {
	draft  *Draft
	change func(*Cart)
	owner  ShopperID // of the cart that it needs, if any
	queued time.Time

	decision Decision
	cart     Cart
	err      error
}

func newJob(d *Draft) *job {
	if d.ByForm {
		return &job{draft: d, owner: d.Customer.ID}
	}
	return &job{draft: d}
}

// Save decides a draft. Drafts that wait together share a transaction, and none is answered before
// its commit, whether or not the client is still there. After an error the outcome is unknown.
func (s *Store) Save(ctx context.Context, draft *Draft) (Decision, error) {
	if draft.Replaces != 0 {
		return s.replace(ctx, draft)
	}
	j := newJob(draft)
	if err := s.enqueue(j); err != nil {
		return Decision{}, err
	}
	return j.decision, nil
}

func (s *Store) enqueue(j *job) error {
	j.queued = time.Now()
	if err := s.jobs.Do(j); err != nil {
		return err
	}
	return j.err
}

func (s *Store) commit(jobs []*job) {
	err := batch.ErrFull
	if time.Since(jobs[0].queued) < longestWait {
		err = s.write(context.Background(), func(tx *gorm.DB) error { return s.run(tx, jobs) })
	}
	drafts := 0
	for _, j := range jobs {
		j.err = err
		if j.draft != nil {
			drafts++
		}
	}
	if s.opts.OnBatch != nil && drafts > 0 {
		s.opts.OnBatch(drafts)
	}
}

// run reads what the jobs need, works through them in memory, and writes the result.
func (s *Store) run(tx *gorm.DB, jobs []*job) error {
	book, err := s.openLedger(tx, jobs)
	if err != nil {
		return err
	}
	for _, j := range jobs {
		if j.draft != nil {
			j.decision = book.decide(j.draft)
			continue
		}
		cart := &book.carts[j.owner].now
		j.change(cart)
		j.cart = *cart
	}
	return book.store(tx)
}
