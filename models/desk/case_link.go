package desk

import (
	"cmp"
	"context"
	"errors"

	"gorm.io/gorm"

	"oneorder/models"
)

// ErrCannotLink refuses a link that would leave nothing to decide.
var ErrCannotLink = errors.New("only two different orders that both stand can be linked")

// Link matches two orders by hand, and returns their case. Both wait then, even if they were kept before.
func (d *Desk) Link(ctx context.Context, a, b models.OrderID, by models.Actor) (id models.CaseID, err error) {
	p := pair{earlier: min(a, b), later: max(a, b), reasons: LinkedByHand}
	both := []models.OrderID{a, b}
	err = d.store.DB.Write(ctx, "linking two orders", func(tx *gorm.DB) error {
		if stand, err := allStand(tx, both); err != nil {
			return err
		} else if !stand {
			return ErrCannotLink
		}
		var m Match
		ofBoth := tx.Where("later = ? AND earlier = ?", p.later, p.earlier).Session(&gorm.Session{})
		if err := ofBoth.Find(&m).Error; err != nil {
			return err
		}
		if m.LaterWaits && m.EarlierWaits && !m.Deliberate && m.Reasons&LinkedByHand != 0 { // they are linked already
			id = m.CaseID
			return nil
		}
		p.reasons |= m.Reasons
		event := models.OrderEvent{At: d.store.Now(), Actor: by, Action: models.ActionLinked}
		if err := cmp.Or(openCases(tx, []pair{p}, by, event.At), ofBoth.Take(&m).Error); err != nil {
			return err
		}
		id, event.CaseID = m.CaseID, m.CaseID
		if err := models.Record(tx, event, a, b); err != nil {
			return err
		}
		return updateCases(tx, both, VerdictMoot, by, event.At)
	})
	return id, err
}
