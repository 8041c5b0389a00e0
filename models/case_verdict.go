package models

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"
)

// Why a decision is refused.
var (
	ErrStale     = errors.New("someone else changed this since the page was shown")
	ErrKeepsNone = errors.New("at least one standing order of the case must be kept")
)

// Ruling is an agent's decision on a case, as it was at one version.
type Ruling struct {
	Case    CaseID
	Version int
	KeepAll bool // not a duplicate
	Keep    []OrderID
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
			if copies, err := r.dropCopies(tx, closed.ClosedAt); err != nil {
				return err
			} else if copies > 0 {
				closed.Verdict = VerdictDuplicates
			}
		}
		if err := r.record(tx, closed.ClosedAt, ActionKept, standingInCase, r.Case); err != nil {
			return err
		}
		return c.change(tx, r.By, closed)
	})
}

const standingInCase = "SELECT id FROM case_orders CROSS JOIN orders WHERE id = order_id AND " + standing + " AND case_id = ?"

// dropCopies works on whole sets, so a case of 10,000 orders takes the same few statements as a pair.
func (r Ruling) dropCopies(tx *gorm.DB, now Time) (int64, error) {
	kept, err := column[OrderID](tx.Raw(standingInCase+" AND id IN ?", r.Case, r.Keep))
	if err != nil {
		return 0, err
	} else if len(kept) == 0 || len(kept) != len(r.Keep) {
		return 0, ErrKeepsNone
	}
	const copies = standingInCase + " AND id NOT IN ?"
	const unshipped, shipped = copies + " AND status = 'placed'", copies + " AND status = 'shipped'"

	var count, cents int64
	err = tx.Raw("SELECT count(*), coalesce(sum(total_cents), 0) FROM orders WHERE id IN ("+copies+")", r.Case, r.Keep).
		Row().Scan(&count, &cents)
	if err != nil {
		return 0, err
	}
	saved := counts{}
	saved.add(now, TallyDesk, count, cents)
	if err := saved.store(tx); err != nil {
		return 0, err
	}
	if err := restock(tx, unshipped, r.Case, r.Keep); err != nil {
		return 0, err
	}
	if err := r.record(tx, now, ActionDuplicate, unshipped, r.Case, r.Keep); err != nil {
		return 0, err
	}
	if err := r.record(tx, now, ActionReturnDue, shipped, r.Case, r.Keep); err != nil {
		return 0, err
	}
	return count, tx.Exec(`UPDATE orders SET duplicate_of = ?, status = CASE status WHEN 'placed' THEN 'cancelled' ELSE status END
		WHERE id IN (`+copies+`)`, r.Keep[0], r.Case, r.Keep).Error
}

// record adds a line to the history of each order that the SQL lists.
func (r Ruling) record(tx *gorm.DB, now Time, action Action, orderIDs string, args ...any) error {
	return tx.Exec(`INSERT INTO order_events (order_id, at, actor, action, case_id)
		SELECT id, CAST(? AS BIGINT), ?, ?, CAST(? AS BIGINT) FROM (`+orderIDs+`) AS listed`,
		append([]any{now, r.By, action, r.Case}, args...)...).Error
}

// reviewCaseOf follows a change to an order: pages of its open case become stale, and the case
// closes if nothing is left to decide.
func (s *Store) reviewCaseOf(tx *gorm.DB, id OrderID, by Actor) error {
	cases, err := openCasesOf(tx, []OrderID{id})
	c := cases[id]
	if err != nil || c == nil {
		return err
	}
	stand, err := column[OrderID](tx.Raw(standingInCase+" LIMIT 2", c.ID))
	if err != nil {
		return err
	}
	unshipped, err := column[OrderID](tx.Raw(standingInCase+" AND status = 'placed' LIMIT 1", c.ID))
	if err != nil {
		return err
	}
	now := Case{AllShipped: len(unshipped) == 0}
	if len(stand) < 2 || now.AllShipped && !c.Held {
		now.Verdict, now.ClosedAt = VerdictMoot, s.now()
	}
	return c.change(tx, by, now)
}

// change stores the fields of to that are set, as the next version.
func (c *Case) change(tx *gorm.DB, by Actor, to Case) error {
	to.Version, to.ChangedBy = c.Version+1, by
	return tx.Model(&Case{ID: c.ID}).Updates(to).Error
}
