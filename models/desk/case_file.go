package desk

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

// CasePageSize is how many waiting orders of a case are shown side by side, and so decided at once.
const CasePageSize = 12

// MaxShown is how many orders a page can show, with those that were kept before.
const MaxShown = 2 * CasePageSize

// Sighting is an order as a page showed it. Every change to an order adds to its history, so the
// last event tells whether it is still so.
type Sighting struct {
	Order     models.OrderID
	LastEvent int64
}

// Shown is an order on a case's page.
type Shown struct {
	models.Order
	LastEvent int64
	Waits     bool // false for one that was kept before, and is shown only for comparison
}

// CaseFile is a case with one page of its orders, oldest first. Those of an open case are the ones that
// wait, and beside them the kept orders that they match.
type CaseFile struct {
	Case
	Orders  []Shown
	Matches []Match // that involve any of those orders
	Total   int     // of the orders that wait, or of all once the case is closed
}

// CaseFile returns a case with one page of its orders. A page past the end is the last.
func (d *Desk) CaseFile(ctx context.Context, id models.CaseID, page int) (CaseFile, error) {
	return d.store.DB.Get(ctx, "reading a case", func(q *gorm.DB) (file CaseFile, err error) {
		if err := q.Take(&file.Case, "id = ?", id).Error; err != nil {
			return file, err
		}
		ids, err := file.orders(q)
		if err != nil {
			return file, err
		}
		file.Total = len(ids)
		ids = ids[ClampPage(file.Total, page)*CasePageSize:]
		ids = slices.Clip(ids[:min(len(ids), CasePageSize)])
		if file.Matches, err = matchesOf(q, ids); err != nil {
			return file, err
		}
		file.Matches = slices.DeleteFunc(file.Matches, func(m Match) bool { return m.CaseID != id || m.Open() != (file.Verdict == "") })
		if file.Verdict == "" {
			ids = append(ids, keptAmong(file.Matches)...)
		}
		file.Orders, err = show(q, ids, file.Matches)
		return file, err
	})
}

// ClampPage returns the page, or the last one that a case of so many orders has.
func ClampPage(total, page int) int { return min(page, max(0, total-1)/CasePageSize) }

// keptAmong returns the newest page of the orders that do not wait in these open matches.
func keptAmong(matches []Match) (ids []models.OrderID) {
	for _, m := range matches {
		for _, id := range []models.OrderID{m.Earlier, m.Later} {
			if !m.waitsFor(id) {
				ids = append(ids, id)
			}
		}
	}
	ids = distinct(ids)
	return ids[max(0, len(ids)-CasePageSize):]
}

// show reads the orders for a page. It reads their histories first: if an order changes between the two
// reads, its sighting is then too old, and a decision on it is refused.
func show(q *gorm.DB, ids []models.OrderID, matches []Match) ([]Shown, error) {
	var events []models.OrderEvent
	if err := q.Select("id", "order_id").Find(&events, "order_id IN ?", ids).Error; err != nil {
		return nil, err
	}
	orders, err := ordersIn(q, ids)
	shown := make([]Shown, len(orders))
	for i, order := range orders {
		shown[i] = Shown{Order: order, Waits: slices.ContainsFunc(matches, func(m Match) bool { return m.waitsFor(order.ID) })}
		for _, event := range events {
			if event.OrderID == order.ID {
				shown[i].LastEvent = max(shown[i].LastEvent, event.ID)
			}
		}
	}
	return shown, err
}

// Sightings returns what a decision on this page covers.
func (f CaseFile) Sightings() []Sighting {
	sightings := make([]Sighting, len(f.Orders))
	for i, order := range f.Orders {
		sightings[i] = Sighting{order.ID, order.LastEvent}
	}
	return sightings
}

// Suggested returns the orders to tick when the page opens. It returns none unless the choice is clear,
// which it is if they are all the very same order, or if the shopper has confirmed each.
func (f CaseFile) Suggested() (ids []models.OrderID) {
	if f.Total > CasePageSize { // the order to keep may be on another page
		return nil
	}
	same, confirmed, anyKept := true, true, false
	for _, o := range f.Orders {
		wanted := slices.ContainsFunc(f.Matches, func(m Match) bool { return m.Deliberate && m.waitsFor(o.ID) })
		if o.Waits && (wanted || o.Status == models.StatusShipped) {
			ids = append(ids, o.ID)
		}
		same, confirmed, anyKept = same && o.Fingerprint == f.Orders[0].Fingerprint, confirmed && (wanted || !o.Waits), anyKept || !o.Waits
	}
	switch {
	case !same && !confirmed:
		return nil
	case ids == nil && !anyKept:
		return []models.OrderID{f.safestToKeep()}
	}
	return ids
}

// safestToKeep prefers a paid order, and then one that is paid on delivery: an unpaid one may yet expire.
func (f CaseFile) safestToKeep() models.OrderID {
	for _, payment := range []models.Payment{models.Paid, models.OnDelivery} {
		if i := slices.IndexFunc(f.Orders, func(o Shown) bool { return o.Payment == payment }); i >= 0 {
			return f.Orders[i].ID
		}
	}
	return f.Orders[0].ID
}
