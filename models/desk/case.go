package desk

import (
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

// Match is two orders that may be one purchase. Each of the two waits until an agent has ruled on it, and
// the match is open while either does. An order that an agent has kept never waits again unless it is
// linked by hand, so a later arrival cannot pull it back in.
type Match struct {
	Later                    models.OrderID `gorm:"primaryKey;autoIncrement:false"`
	Earlier                  models.OrderID `gorm:"primaryKey;autoIncrement:false"`
	CaseID                   models.CaseID
	Reasons                  Reasons
	Deliberate               bool // the shopper knew of the earlier order, so neither is held
	LaterWaits, EarlierWaits bool
}

// isOpen is the SQL for Match.Open. It is spelt as in the index matches_open.
const isOpen = "(later_waits OR earlier_waits)"

// Open reports whether either order still waits.
func (m Match) Open() bool { return m.LaterWaits || m.EarlierWaits }

func (m Match) waitsFor(id models.OrderID) bool {
	return m.Later == id && m.LaterWaits || m.Earlier == id && m.EarlierWaits
}

func (m Match) joins(a, b models.OrderID) bool { return m.Earlier == min(a, b) && m.Later == max(a, b) }

// matchesOf returns the matches, open or not, that any of the orders is in.
func matchesOf(q *gorm.DB, ids []models.OrderID) (matches []Match, err error) {
	for some := range slices.Chunk(ids, idsAtOnce) {
		var found []Match
		if err := q.Order("later, earlier").Find(&found, "later IN ? OR earlier IN ?", some, some).Error; err != nil {
			return nil, err
		}
		matches = append(matches, found...)
	}
	return matches, nil
}

// Verdict is how a case ended.
type Verdict string

// The verdicts. An open case has none.
const (
	VerdictDuplicates Verdict = "duplicates"
	VerdictDistinct   Verdict = "distinct" // not a duplicate
	VerdictMoot       Verdict = "moot"     // cancellations or shipments left nothing to decide
	VerdictMerged     Verdict = "merged"
)

// Case is a group of matches that are connected through their orders. It is open while any of them is.
// All the open matches of one order are in one case.
type Case struct {
	ID         models.CaseID
	OpenedAt   models.Time
	Reasons    Reasons // of its open matches together, or of the last that were
	Held       bool    // false while the shopper has confirmed every repeat in it
	AllShipped bool
	ChangedBy  models.Actor
	Verdict    Verdict
	ClosedAt   models.Time
	MergedInto models.CaseID
}

// CaseOrder records that an order is or was in a case.
type CaseOrder struct {
	CaseID  models.CaseID
	OrderID models.OrderID
	ByHand  bool
}

func idsOf(orders []models.Order) []models.OrderID {
	ids := make([]models.OrderID, len(orders))
	for i, order := range orders {
		ids[i] = order.ID
	}
	return ids
}

func ordersIn(q *gorm.DB, ids []models.OrderID) (orders []models.Order, err error) {
	err = models.Orders(q).Order("id").Find(&orders, "id IN ?", ids).Error
	return orders, err
}

// keptBefore returns those of the orders that an agent has kept.
func keptBefore(q *gorm.DB, ids []models.OrderID) (map[models.OrderID]bool, error) {
	kept := map[models.OrderID]bool{}
	for some := range slices.Chunk(ids, idsAtOnce) {
		var found []models.OrderID
		err := q.Model(&models.OrderEvent{}).Where("order_id IN ? AND action IN ?", some, []models.Action{models.ActionKept, models.ActionNotReturned}).
			Pluck("order_id", &found).Error
		if err != nil {
			return nil, err
		}
		for _, id := range found {
			kept[id] = true
		}
	}
	return kept, nil
}
