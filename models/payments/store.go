package payments

import (
	"context"

	"gorm.io/gorm"

	"oneorder/internal/batch"
	"oneorder/models"
	"oneorder/models/db"
)

// Step is one conditional change of an order's books. It must depend on nothing but its arguments,
// for it may be tried on a copy first.
type Step func(b *Books, now models.Time)

// Store is one shop's books. It is safe for concurrent use, also by several processes.
type Store struct {
	// OnBooked, if it is set before the first step, is called after each commit of steps.
	OnBooked func(Booked)

	shop    *models.Store
	changes *batch.Queue[*change]
}

type change struct {
	order models.OrderID
	step  Step
	after *Books
	err   error
}

// New returns the books of a store's orders.
func New(shop *models.Store) *Store {
	s := &Store{shop: shop}
	s.changes = batch.NewQueue(128, 64, s.commit)
	return s
}

// Books returns those of one order. An order that is paid on delivery has no attempts and no refunds.
func (s *Store) Books(ctx context.Context, id models.OrderID) (*Books, error) {
	return s.shop.DB.Get(ctx, "reading an order's payments", func(q *gorm.DB) (*Books, error) { return BooksIn(q, id) })
}

// BooksOf returns those of several orders.
func (s *Store) BooksOf(ctx context.Context, ids ...models.OrderID) (map[models.OrderID]*Books, error) {
	return s.shop.DB.Get(ctx, "reading payments", func(q *gorm.DB) (map[models.OrderID]*Books, error) {
		rows := newRows(ids)
		return rows.books, db.Run(q, rows.reads()...)
	})
}

// BooksIn is Books inside a Read or a Write.
func BooksIn(q *gorm.DB, id models.OrderID) (*Books, error) {
	rows := newRows([]models.OrderID{id})
	if err := db.Run(q, rows.reads()...); err != nil {
		return nil, err
	} else if rows.books[id] == nil {
		return nil, models.ErrNotFound
	}
	return rows.books[id], nil
}

// Take takes a step, and returns the books as it left them. Most answers of the provider say nothing
// new, so a step that changes nothing in the known books does not even wait for the write lock.
func (s *Store) Take(known *Books, step Step) (*Books, error) {
	trial := known.clone()
	step(trial, s.shop.Now())
	if trial.equal(known) {
		return known, nil
	}
	c := &change{order: known.Order, step: step}
	if err := s.changes.Do(c); err != nil {
		return known, err
	} else if c.err != nil {
		return known, c.err
	}
	return c.after, nil
}

// commit makes the steps that are waiting share one transaction, as the writer does for orders.
func (s *Store) commit(changes []*change) {
	ids := make([]models.OrderID, len(changes))
	for i, c := range changes {
		ids[i] = c.order
	}
	rows := newRows(ids)
	err := s.shop.DB.Batch(context.Background(), "booking payments", rows.reads(), func() []db.Bulk {
		for _, c := range changes {
			c.after = rows.take(c.order, c.step, s.shop.Now()).clone()
		}
		return rows.writes()
	})
	for _, c := range changes {
		c.err = err
	}
	if err == nil && s.OnBooked != nil {
		for id, before := range rows.stored {
			s.OnBooked(bookedBetween(before, rows.books[id]))
		}
	}
}

// Review must follow every change of an order's status, in the same transaction. It starts the refunds
// of an order that no longer stands.
func Review(tx *gorm.DB, now models.Time, ids ...models.OrderID) error {
	var byCard []models.OrderID
	if err := tx.Table("payments").Where("order_id IN ?", ids).Pluck("order_id", &byCard).Error; err != nil {
		return err
	}
	rows := newRows(byCard)
	return db.RunBatch(tx, rows.reads(), func() []db.Bulk {
		for _, id := range byCard {
			rows.take(id, hurry, now)
		}
		return rows.writes()
	})
}

// ClaimDue returns up to limit orders that are due, and moves each to its next look. So other instances
// leave them alone for now, and take them up if this one dies.
func (s *Store) ClaimDue(ctx context.Context, limit int) (claimed []*Books, err error) {
	now := s.shop.Now()
	due, err := s.shop.DB.Get(ctx, "looking for payments that are due", func(q *gorm.DB) (ids []models.OrderID, err error) {
		err = q.Table("payments").Where("due_at <> 0 AND due_at <= ?", now).Order("due_at").Limit(limit).Pluck("order_id", &ids).Error
		return ids, err
	})
	if err != nil || len(due) == 0 {
		return nil, err
	}
	rows := newRows(due)
	err = s.shop.DB.Batch(ctx, "claiming payments", rows.reads(), func() []db.Bulk {
		for _, id := range due {
			if at := rows.books[id].DueAt; at != 0 && at <= now {
				claimed = append(claimed, rows.take(id, func(b *Books, _ models.Time) { b.DueAt = 0 }, now).clone())
			}
		}
		return rows.writes()
	})
	return claimed, err
}

// OfAttempt returns the books that hold an attempt.
func (s *Store) OfAttempt(ctx context.Context, id string) (*Books, error) {
	return s.holding(ctx, "id = ?", id)
}

// OfCharge returns the books that hold a charge.
func (s *Store) OfCharge(ctx context.Context, id string) (*Books, error) {
	return s.holding(ctx, "charge_id <> '' AND charge_id = ?", id)
}

func (s *Store) holding(ctx context.Context, condition, id string) (*Books, error) {
	return s.shop.DB.Get(ctx, "looking for a payment attempt", func(q *gorm.DB) (*Books, error) {
		var attempt struct{ OrderID models.OrderID }
		if err := q.Table("payment_attempts").Select("order_id").Where(condition, id).Take(&attempt).Error; err != nil {
			return nil, err
		}
		return BooksIn(q, attempt.OrderID)
	})
}
