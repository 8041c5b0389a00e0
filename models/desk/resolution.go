package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/db"
)

// Resolution is an agent's decision on the orders that one page of a case showed. It covers no other
// order, so those on other pages, and any that have arrived since, go on waiting.
type Resolution struct {
	Shown []Sighting
	Keep  []models.OrderID // the rest of those that wait are duplicates
	By    models.Actor
}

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

	caseID  models.CaseID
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

// Plan changes nothing. It is for the page on which the agent confirms.
func (d *Desk) Plan(ctx context.Context, r Resolution) (Plan, error) {
	return db.Get(ctx, d.store.DB, "planning a resolution", r.plan)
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

// weight ranks reasons: the same customer outweighs all others together, and the same outweighs the similar.
func (r Reasons) weight() (weight int) {
	for reason, points := range map[Reasons]int{SameCustomer: 8, SamePhone: 2, SameName: 2, SameAddress: 2, SimilarName: 1, SimilarAddress: 1} {
		if r&reason != 0 {
			weight += points
		}
	}
	return weight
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
