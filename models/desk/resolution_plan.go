package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

// ErrKeepsNone refuses a resolution that would leave the shopper with nothing.
var ErrKeepsNone = errors.New("no order is kept")

// StaleError says what has happened to a shown order since. It is models.ErrStale.
type StaleError struct{ models.OrderEvent }

func (e StaleError) Error() string { return fmt.Sprintf("order %s has changed", e.OrderID.Number()) }
func (e StaleError) Unwrap() error { return models.ErrStale }

// ErrUnrelated refuses to drop an order as a copy of orders that it has nothing to do with.
var ErrUnrelated = errors.New("an order that is not kept matches none that is")

// UnrelatedError names that order. It is ErrUnrelated.
type UnrelatedError struct{ Order models.OrderID }

func (e UnrelatedError) Error() string { return e.Order.Number() + ": " + ErrUnrelated.Error() }
func (e UnrelatedError) Unwrap() error { return ErrUnrelated }

// Plan is what a resolution does, or what is left of that if it is sent again.
type Plan struct {
	Kept   []Shown
	Copies []Copy

	caseID  models.CaseID // zero if no shown order is in an open case any more
	matches []Match
}

// Orders returns those that are kept, and then the copies.
func (p Plan) Orders() (orders []models.Order) {
	for _, kept := range p.Kept {
		orders = append(orders, kept.Order)
	}
	for _, c := range p.Copies {
		orders = append(orders, c.Order)
	}
	return orders
}

// Copy is an order that is cancelled as a duplicate, or asked back if it has shipped.
type Copy struct {
	models.Order
	Of models.OrderID
}

// Plan returns what Resolve would do, for the page on which the agent confirms. It changes nothing.
func (d *Desk) Plan(ctx context.Context, r Resolution) (Plan, error) {
	return d.store.DB.Get(ctx, "planning a resolution", r.plan)
}

// plan sorts the shown orders into those that are kept and the copies.
func (r Resolution) plan(q *gorm.DB) (plan Plan, err error) {
	if err := r.checkSightings(q); err != nil {
		return plan, err
	}
	if plan.matches, err = matchesOf(q, r.orders()); err != nil {
		return plan, err
	}
	shown, err := show(q, r.orders(), plan.matches)
	if err != nil {
		return plan, err
	}
	var copies []models.Order
	for _, order := range shown {
		if order.Waits && !slices.Contains(r.Keep, order.ID) {
			copies = append(copies, order.Order)
		} else if order.Standing() {
			plan.Kept = append(plan.Kept, order)
		}
	}
	if i := slices.IndexFunc(plan.matches, Match.Open); i >= 0 {
		plan.caseID = plan.matches[i].CaseID
	}
	if len(plan.Kept) == 0 {
		return plan, ErrKeepsNone
	}
	plan.Copies, err = plan.originalsOf(q, copies)
	return plan, err
}

// checkSightings fails if a shown order has changed, unless this very resolution changed it.
func (r Resolution) checkSightings(q *gorm.DB) error {
	var events []models.OrderEvent
	if err := q.Order("id").Find(&events, "order_id IN ?", r.orders()).Error; err != nil {
		return err
	}
	dropped := map[models.OrderID]bool{} // by this resolution, whose refunds then follow
	for _, e := range events {
		if dropped[e.OrderID] && e.Actor == models.ByProvider ||
			!slices.ContainsFunc(r.Shown, func(s Sighting) bool { return s.Order == e.OrderID && s.LastEvent < e.ID }) {
			continue
		}
		intended := []models.Action{models.ActionDuplicate, models.ActionReturnDue}
		if slices.Contains(r.Keep, e.OrderID) {
			intended = []models.Action{models.ActionKept}
		}
		if e.Actor != r.By || !slices.Contains(intended, e.Action) {
			return StaleError{e}
		}
		dropped[e.OrderID] = e.Action != models.ActionKept
	}
	return nil
}

// originalsOf gives each copy the kept order that it is most like. Its own customer's comes before any other.
// The two must be suspects themselves, or linked by hand: being in one case is not enough.
func (p Plan) originalsOf(q *gorm.DB, copies []models.Order) (found []Copy, err error) {
	entries, err := entriesOf(q, slices.Concat(p.Orders(), copies))
	if err != nil {
		return nil, err
	}
	for _, order := range copies {
		best, bestScore := models.OrderID(0), 0
		for _, kept := range p.Kept {
			score := 2 * entries[kept.ID].suspicion(entries[order.ID]).weight()
			if slices.ContainsFunc(p.matches, func(m Match) bool { return m.joins(order.ID, kept.ID) && m.Reasons != Inherited }) {
				score++
			}
			if score > bestScore {
				best, bestScore = kept.ID, score
			}
		}
		if best == 0 {
			return nil, UnrelatedError{order.ID}
		}
		found = append(found, Copy{order, best})
	}
	return found, nil
}
