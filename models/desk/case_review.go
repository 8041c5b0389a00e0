package desk

import (
	"gorm.io/gorm"

	"oneorder/models"
)

// Review must follow every change to an order. Pages of its open case become stale, and the case
// closes if nothing is left to decide.
func Review(tx *gorm.DB, id models.OrderID, by models.Actor, now models.Time) error {
	cases, err := openCasesOf(tx, []models.OrderID{id})
	c := cases[id]
	if err != nil || c == nil {
		return err
	}
	var stand, unshipped []models.OrderID
	if err := standingIn(tx, c.ID).Limit(2).Pluck("id", &stand).Error; err != nil {
		return err
	}
	if len(stand) == 1 && c.Held {
		if standIn, err := standInFor(tx, id, stand[0]); err != nil {
			return err
		} else if len(standIn) > 0 {
			return openCases(tx, []pair{{earlier: standIn[0], later: stand[0], reasons: c.Reasons}}, by, now)
		}
	}
	if err := standingIn(tx, c.ID).Where("status = ?", models.StatusPlaced).Limit(1).Pluck("id", &unshipped).Error; err != nil {
		return err
	}
	next := Case{AllShipped: len(unshipped) == 0}
	if len(stand) < 2 || next.AllShipped && !c.Held {
		next.Verdict, next.ClosedAt = VerdictMoot, now
	}
	return c.change(tx, by, next)
}

// standInFor looks for an order that was once kept beside the cancelled one, and that nobody has compared
// with the survivor. The checker pairs a new order only with the last copy, so it never met that order.
func standInFor(tx *gorm.DB, cancelled, survivor models.OrderID) (ids []models.OrderID, err error) {
	const beside = "SELECT order_id FROM case_orders WHERE case_id IN (SELECT case_id FROM case_orders WHERE order_id = ?)"
	err = tx.Model(&models.Order{}).Where(models.Standing).Where("id IN ("+beside+") AND id NOT IN ("+beside+")", cancelled, survivor).
		Order("id DESC").Limit(1).Pluck("id", &ids).Error
	return ids, err
}

// change stores the fields of to that are set, as the next version.
func (c *Case) change(tx *gorm.DB, by models.Actor, to Case) error {
	to.Version, to.ChangedBy = c.Version+1, by
	return tx.Model(&Case{ID: c.ID}).Updates(to).Error
}
