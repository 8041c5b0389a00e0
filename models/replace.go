package models

import (
	"cmp"
	"context"
	"errors"

	"gorm.io/gorm"
)

// errRefused rolls a replacement back.
var errRefused = errors.New("the new order was refused")

// replace cancels an order and places the draft in one transaction, or does neither. The draft is
// decided after the cancellation, so it can have the old order's stock and is not its look-alike.
func (s *Store) replace(ctx context.Context, d *Draft) (decision Decision, err error) {
	err = s.write(ctx, func(tx *gorm.DB) error {
		earlier, err := receiptOf(tx, d.Shopper, d.RequestID)
		if err != nil || earlier.ID != 0 {
			decision = Repeat(earlier, d.Digest)
			return err
		}
		old, err := loadOrder(tx, d.Replaces)
		if err != nil || old.Status != StatusPlaced {
			decision = Decision{Outcome: TooLate, Receipt: old.Receipt}
			return err
		}
		if err := s.cancel(tx, old, ByShopper, ActionReplaced); err != nil {
			return err
		}
		d.RepeatOf = cmp.Or(d.RepeatOf, old.RepeatOf) // a second order that was wanted is still wanted
		placing := newJob(d)
		if err := s.run(tx, []*job{placing}); err != nil {
			return err
		}
		if decision = placing.decision; decision.Outcome != Placed {
			return errRefused
		}
		if err := tx.Table("orders").Where("id = ?", old.ID).Update("replaced_by", decision.Receipt.ID).Error; err != nil {
			return err
		}
		return tx.Table("orders").Where("id = ?", decision.Receipt.ID).Update("replaces", old.ID).Error
	})
	if err != nil && !errors.Is(err, errRefused) {
		return Decision{}, err
	}
	return decision, nil
}
