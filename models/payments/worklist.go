package payments

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/db"
)

// Each condition in this file is that of a partial index, so no query grows with the number of orders.

// Stray stands for the open stray charges where troubles are counted. No order has it.
const Stray Trouble = "stray"

// Worklist is one page of what a person must see to: up to models.PageSize of each kind, oldest first.
type Worklist struct {
	Orders []*Books
	Strays []StrayCharge
	More   bool
}

// Worklist returns a page, counted from zero.
func (s *Store) Worklist(ctx context.Context, page int) (Worklist, error) {
	return s.shop.DB.Get(ctx, "listing payments for a person", func(q *gorm.DB) (list Worklist, err error) {
		const size = models.PageSize
		var ids []models.OrderID
		err = errors.Join(
			q.Table("payments").Where("trouble <> ''").Order("order_id").Offset(page*size).Limit(size+1).Pluck("order_id", &ids).Error,
			q.Where("closed_by = ''").Order("seen_at, session_id").Offset(page*size).Limit(size+1).Find(&list.Strays).Error)
		if err != nil {
			return list, err
		}
		list.More = max(len(ids), len(list.Strays)) > size
		list.Strays = list.Strays[:min(len(list.Strays), size)]
		rows := newRows(ids[:min(len(ids), size)])
		if err := db.Run(q, rows.reads()...); err != nil {
			return list, err
		}
		for _, id := range rows.ids {
			if books := rows.books[id]; books.Trouble != "" { // otherwise it has just been seen to
				list.Orders = append(list.Orders, books)
			}
		}
		return list, nil
	})
}

// Troubles counts the whole worklist by kind.
func (s *Store) Troubles(ctx context.Context) (map[Trouble]int64, error) {
	return s.shop.DB.Get(ctx, "counting payments for a person", func(q *gorm.DB) (map[Trouble]int64, error) {
		var kinds []struct {
			Trouble Trouble
			Count   int64
		}
		err := q.Raw(`SELECT trouble, count(*) AS count FROM payments WHERE trouble <> '' GROUP BY trouble
			UNION ALL SELECT '` + string(Stray) + `', count(*) FROM stray_charges WHERE closed_by = ''`).Scan(&kinds).Error
		counts := map[Trouble]int64{FailedRefund: 0, AmountDiffers: 0, RefundedOutside: 0, Unanswered: 0, StalledRefund: 0}
		for _, kind := range kinds {
			counts[kind.Trouble] = kind.Count
		}
		return counts, err
	})
}

// Unfinished counts what the provider has yet to bring to an end.
type Unfinished struct{ Attempts, Refunds int64 }

// Unfinished covers all instances.
func (s *Store) Unfinished(ctx context.Context) (Unfinished, error) {
	return s.shop.DB.Get(ctx, "counting unfinished payments", func(q *gorm.DB) (counts Unfinished, err error) {
		err = q.Raw(`SELECT (SELECT count(*) FROM payment_attempts WHERE state IN ('creating', 'open')) AS attempts,
			(SELECT count(*) FROM refunds WHERE state IN ('sending', 'pending')) AS refunds`).Scan(&counts).Error
		return counts, err
	})
}

// Sighting is what a page showed of all that an agent's step depends on. It changes when a refund is added
// or moves on, and when time alone gives SettleByHand more to do.
type Sighting string

// Sighting names an attempt by its position, since its ID is a secret.
func (b *Books) Sighting(now models.Time) Sighting {
	overdue := b.overdueAttempt(now)
	seen := fmt.Append(nil, slices.IndexFunc(b.Attempts, func(a Attempt) bool { return overdue != nil && a.ID == overdue.ID }))
	for _, r := range b.Refunds {
		seen = fmt.Appendf(seen, " %s:%t", r.State, r.overdue(now) || r.stalled(now))
	}
	return Sighting(seen)
}

// SeeTo takes an agent's step, RetryRefund or SettleByHand, and reports whether that found anything to do.
// It does nothing unless the books are still as the agent saw them, so a press counts once, and for no more than its page said.
func (s *Store) SeeTo(ctx context.Context, id models.OrderID, seen Sighting, step Step) (done bool, err error) {
	books, err := s.Books(ctx, id)
	if err != nil {
		return false, err
	}
	_, err = s.Take(books, func(b *Books, now models.Time) { // its last run is the one that counts
		events := len(b.news)
		if b.Sighting(now) == seen {
			step(b, now)
		}
		done = len(b.news) > events
	})
	return done, err
}

// Settlement is what SettleByHand would record.
type Settlement struct {
	Refunds []SettledRefund
	Attempt bool // an attempt would count as unpaid
}

// SettledRefund is one that would count as given, and why a person has to see to it.
type SettledRefund struct {
	Refund
	Trouble Trouble
}

// Possible reports whether there is anything to settle.
func (s Settlement) Possible() bool { return s.Attempt || len(s.Refunds) > 0 }

// Settlement tries the step on a copy, so that a confirmation names just what the step does.
func (b *Books) Settlement(now models.Time) Settlement {
	after := b.clone()
	SettleByHand("")(after, now)
	s := Settlement{Attempt: len(changed(b.Attempts, after.Attempts)) > 0}
	for _, i := range changed(b.Refunds, after.Refunds) {
		trouble := Unanswered
		if int(i) >= len(b.Refunds) { // it takes the place of another
			trouble = FailedRefund
		} else if b.Refunds[i].stalled(now) {
			trouble = StalledRefund
		}
		s.Refunds = append(s.Refunds, SettledRefund{after.Refunds[i], trouble})
	}
	return s
}
