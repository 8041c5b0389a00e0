package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"
)

// Why a decision is refused.
var (
	ErrStale     = errors.New("someone else changed this since the page was shown")
	ErrKeepsNone = errors.New("the orders to keep must be one or more that stand in the case")
)

// Ruling is an agent's decision on a case, as it was at one version.
type Ruling struct {
	Case    CaseID
	Version int
	KeepAll bool // not a duplicate
	Keep    []OrderID
	Shown   []OrderID // those on the agent's page
	By      Actor
}

// Decide closes a case. The standing orders that are not kept are cancelled as duplicates, or
// asked back if they have shipped. Of two rulings on one version only the first counts, so two
// agents never cancel both orders; the same ruling sent again does nothing.
func (s *Store) Decide(ctx context.Context, r Ruling) error {
	r.Keep = slices.Compact(slices.Sorted(slices.Values(r.Keep)))
	if r.KeepAll {
		r.Keep = nil
	}
	closed := Case{Verdict: VerdictDistinct, Kept: fmt.Sprint(r.Keep), ClosedAt: s.now()}
	return s.write(ctx, func(tx *gorm.DB) error {
		var c Case
		switch err := tx.Take(&c, "id = ?", r.Case).Error; {
		case err != nil:
			return err
		case c.Verdict != "" && c.ChangedBy == r.By && c.Kept == closed.Kept:
			return nil
		case c.Verdict != "" || c.Version != r.Version:
			return ErrStale
		}
		if !r.KeepAll {
			if dropped, err := r.dropCopies(tx, closed.ClosedAt); err != nil {
				return err
			} else if dropped > 0 {
				closed.Verdict = VerdictDuplicates
			}
		}
		if err := r.record(tx, closed.ClosedAt, ActionKept, standingInCase); err != nil {
			return err
		}
		return c.change(tx, r.By, closed)
	})
}

const (
	inCase         = "FROM case_orders CROSS JOIN orders WHERE id = order_id AND case_id = @Case"
	standingInCase = "SELECT id " + inCase + " AND " + standing
	// vouchedFor is true of an order that its shopper confirmed on purpose, or that an agent has kept before.
	vouchedFor = "(repeat_of <> 0 OR id IN (SELECT repeat_of " + inCase + ")" +
		" OR EXISTS (SELECT 1 FROM order_events e WHERE e.order_id = orders.id AND action = 'kept'))"
	// Such an order is dropped only by an agent who has it on the screen.
	copies = standingInCase + " AND id NOT IN @Keep AND (id IN @Shown OR NOT " + vouchedFor + ")"
)

// dropCopies works on whole sets, so a case of 10,000 orders takes the same few statements as a pair.
func (r Ruling) dropCopies(tx *gorm.DB, now Time) (int64, error) {
	kept, err := column[OrderID](tx.Raw(standingInCase+" AND id IN @Keep", r))
	if err != nil {
		return 0, err
	} else if len(kept) == 0 || len(kept) != len(r.Keep) {
		return 0, ErrKeepsNone
	}
	const unshipped, shipped = copies + " AND status = 'placed'", copies + " AND status = 'shipped'"

	var count, cents int64
	err = tx.Raw("SELECT count(*), coalesce(sum(total_cents), 0) FROM orders WHERE id IN ("+copies+")", r).Row().Scan(&count, &cents)
	if err != nil {
		return 0, err
	}
	saved := counts{}
	saved.add(now, TallyDesk, count, cents)
	if err := saved.store(tx); err != nil {
		return 0, err
	}
	if err := restock(tx, unshipped, r); err != nil {
		return 0, err
	}
	if err := r.record(tx, now, ActionDuplicate, unshipped); err != nil {
		return 0, err
	}
	if err := r.record(tx, now, ActionReturnDue, shipped); err != nil {
		return 0, err
	}
	return count, tx.Exec(`UPDATE orders SET duplicate_of = @Original, status = CASE status WHEN 'placed' THEN 'cancelled' ELSE status END
		WHERE id IN (`+copies+`)`, r, sql.Named("Original", r.Keep[0])).Error
}

// record adds a line to the history of each order that the SQL lists.
func (r Ruling) record(tx *gorm.DB, now Time, action Action, orderIDs string) error {
	return tx.Exec(`INSERT INTO order_events (order_id, at, actor, action, case_id)
		SELECT id, CAST(@Now AS BIGINT), @By, @Action, CAST(@Case AS BIGINT) FROM (`+orderIDs+`) AS listed`,
		r, sql.Named("Now", now), sql.Named("Action", action)).Error
}
