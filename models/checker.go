package models

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"
)

// checkRound is the most orders in one round. It bounds the round's memory and its time under the write lock.
const checkRound = 32768

// RunChecker checks new orders once a second until ctx ends. It works from the orders table alone,
// so it costs the checkout nothing and loses nothing in a crash. Any number of instances may run it.
func (s *Store) RunChecker(ctx context.Context) {
	seconds, minutes := time.Tick(time.Second), time.Tick(time.Minute)
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-seconds:
			err = s.Check(ctx)
		case <-minutes:
			err = errors.Join(s.StoreTallies(ctx), s.ExpireCarts(ctx))
		}
		if err != nil {
			s.opts.Log.Error("the desk will try again", "error", err)
		}
	}
}

// Check looks for duplicates among the orders placed so far, and opens cases for them.
func (s *Store) Check(ctx context.Context) error {
	for more := true; more && ctx.Err() == nil; {
		var r round
		if err := s.read(ctx, r.prepare); err != nil || r.last == r.after {
			return err
		}
		err := s.write(ctx, func(tx *gorm.DB) error {
			if stale, err := r.stale(tx); err != nil {
				return err
			} else if stale { // search again, this time under the lock, where nothing can move
				r = round{}
				if err := r.prepare(tx); err != nil {
					return err
				}
			}
			return r.store(tx, s.now())
		})
		if more = r.full; err != nil {
			return err
		}
	}
	return nil
}

// round checks the orders with IDs in (after, last]. The search runs away from the write lock.
type round struct {
	after, last OrderID
	full        bool
	pairs       []pair
	pages       []*directoryPage
	placed      counts
}

func (r *round) prepare(db *gorm.DB) (err error) {
	if r.after, err = checkedUpTo(db); err != nil {
		return err
	}
	// IDs are committed in order, so none can appear below the newest later.
	var first, newest OrderID
	err = db.Raw("SELECT coalesce((SELECT min(id) FROM orders WHERE id > ?), 0), coalesce((SELECT max(id) FROM orders), 0)",
		r.after).Row().Scan(&first, &newest)
	if r.last = r.after; err != nil || first == 0 {
		return err
	}
	r.last = min(newest, first+checkRound-1)
	r.full = r.last < newest

	entries, err := readEntries(db, firstOf(pageOf(r.after+1)), r.last)
	if err != nil {
		return err
	}
	r.pages, r.placed = fullPages(entries, r.last+1), counts{}
	for i := range entries {
		if entries[i].id > r.after {
			r.placed.add(entries[i].placedAt, TallyOrders, 1, 0)
		}
	}
	r.pairs, err = findPairs(db, entries, r.after)
	return err
}

// stale reports whether a paired order was cancelled during the search. Its place in the chain of
// pairs may then belong to an older order.
func (r *round) stale(tx *gorm.DB) (bool, error) {
	ids := pairedOrders(r.pairs)
	stand, err := standingOrders(tx, ids)
	return len(stand) < len(ids), err
}

func (r *round) store(tx *gorm.DB, now Time) error {
	claim := tx.Exec("UPDATE settings SET checked_up_to = ? WHERE checked_up_to = ?", r.last, r.after)
	if claim.Error != nil || claim.RowsAffected == 0 {
		r.full = true // another instance did this round, and may have stopped short of ours
		return claim.Error
	}
	if err := storePages(tx, r.pages); err != nil {
		return err
	}
	if err := r.placed.store(tx); err != nil {
		return err
	}
	return fileCases(tx, r.pairs, ByChecker, now)
}
