package desk

import (
	"gorm.io/gorm"

	"oneorder/models"
)

// Resolution is an agent's decision on the orders that one page of a case showed. It covers no other
// order, so those on other pages, and any that have arrived since, go on waiting.
type Resolution struct {
	Shown []Sighting
	Keep  []models.OrderID // the rest of those that wait are duplicates
	By    models.Actor
}

// Resolve carries a resolution out, unless a shown order has changed. So of two agents only the first
// counts, and they never cancel both orders. The same resolution sent again does nothing. It returns
// the copies, whose payments the caller's transaction must review.
func Resolve(tx *gorm.DB, r Resolution, now models.Time) ([]Copy, error) {
	plan, err := r.plan(tx)
	if err != nil || plan.caseID == 0 {
		return nil, err
	}
	event := models.OrderEvent{At: now, Actor: r.By, CaseID: plan.caseID}
	if err := keep(tx, event, plan.Kept); err != nil {
		return nil, err
	}
	if err := plan.dropCopies(tx, event); err != nil {
		return nil, err
	}
	return plan.Copies, updateCases(tx, r.orders(), VerdictDistinct, r.By, now)
}

func (r Resolution) orders() []models.OrderID {
	ids := make([]models.OrderID, len(r.Shown))
	for i, sighting := range r.Shown {
		ids[i] = sighting.Order
	}
	return ids
}

// keep ends the wait of orders for good.
func keep(tx *gorm.DB, event models.OrderEvent, kept []Shown) error {
	var ids []models.OrderID
	for _, order := range kept {
		if order.Waits {
			ids = append(ids, order.ID)
		}
	}
	for _, end := range []string{"later", "earlier"} {
		if err := tx.Model(&Match{}).Where(end+" IN ?", ids).Update(end+"_waits", false).Error; err != nil {
			return err
		}
	}
	event.Action = models.ActionKept
	return models.Record(tx, event, ids...)
}

// dropCopies cancels each copy, or asks it back if it has shipped.
func (p Plan) dropCopies(tx *gorm.DB, event models.OrderEvent) error {
	if len(p.Copies) == 0 {
		return nil
	}
	var gone []models.OrderID
	for _, c := range p.Copies {
		event.Action = models.ActionDuplicate
		if c.Status == models.StatusShipped {
			event.Action = models.ActionReturnDue
		}
		if err := models.Advance(tx, models.Change{OrderEvent: event, DuplicateOf: c.Of}, c.ID); err != nil {
			return err
		}
		gone = append(gone, c.ID)
	}
	return withdraw(tx, gone, p.matches, event.Actor, event.At)
}
