package models

import (
	"database/sql"

	"gorm.io/gorm"
)

// reviewCaseOf follows a change to an order: pages of its open case become stale, and the case
// closes if nothing is left to decide.
func (s *Store) reviewCaseOf(tx *gorm.DB, id OrderID, by Actor) error {
	cases, err := openCasesOf(tx, []OrderID{id})
	c := cases[id]
	if err != nil || c == nil {
		return err
	}
	this := sql.Named("Case", c.ID)
	stand, err := column[OrderID](tx.Raw(standingInCase+" LIMIT 2", this))
	if err != nil {
		return err
	}
	if len(stand) == 1 && c.Held {
		if standIn, err := standInFor(tx, id, stand[0]); err != nil {
			return err
		} else if standIn != nil {
			return fileCases(tx, []pair{{earlier: standIn[0], later: stand[0], reasons: c.Reasons}}, by, s.now())
		}
	}
	unshipped, err := column[OrderID](tx.Raw(standingInCase+" AND status = 'placed' LIMIT 1", this))
	if err != nil {
		return err
	}
	now := Case{AllShipped: len(unshipped) == 0}
	if len(stand) < 2 || now.AllShipped && !c.Held {
		now.Verdict, now.ClosedAt = VerdictMoot, s.now()
	}
	return c.change(tx, by, now)
}

// standInFor looks for an order that was kept beside a cancelled one, and that nobody has compared
// with the survivor. The checker pairs only with the last copy, so the cancelled order stood for both.
func standInFor(tx *gorm.DB, cancelled, survivor OrderID) ([]OrderID, error) {
	const beside = "SELECT order_id FROM case_orders WHERE case_id IN (SELECT case_id FROM case_orders WHERE order_id = ?)"
	return column[OrderID](tx.Raw("SELECT id FROM orders WHERE "+standing+" AND id IN ("+beside+") AND id NOT IN ("+beside+
		") ORDER BY id DESC LIMIT 1", cancelled, survivor))
}

// change stores the fields of to that are set, as the next version.
func (c *Case) change(tx *gorm.DB, by Actor, to Case) error {
	to.Version, to.ChangedBy = c.Version+1, by
	return tx.Model(&Case{ID: c.ID}).Updates(to).Error
}
