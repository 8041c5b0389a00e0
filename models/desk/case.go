package desk

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

// Verdict is how a case ended.
type Verdict string

// The verdicts. An open case has none.
const (
	VerdictDuplicates Verdict = "duplicates"
	VerdictDistinct   Verdict = "distinct" // not a duplicate
	VerdictMoot       Verdict = "moot"     // cancellations or shipments left nothing to decide
	VerdictMerged     Verdict = "merged"
)

// Case is a group of orders that may be one purchase. An order is in at most one open case.
type Case struct {
	ID         models.CaseID
	OpenedAt   models.Time
	Reasons    Reasons
	Held       bool // false while the shopper has confirmed every repeat in it
	AllShipped bool
	Size       int
	Version    int // grows with every change, so that nobody decides on a stale page
	ChangedBy  models.Actor
	Verdict    Verdict
	Kept       string // the orders that were chosen, to recognise the same decision sent again
	ClosedAt   models.Time
	MergedInto models.CaseID
}

// CaseOrder puts an order into a case.
type CaseOrder struct {
	CaseID  models.CaseID
	OrderID models.OrderID
	ByHand  bool
}

// CaseFile is a case with some of its orders, oldest first.
type CaseFile struct {
	Case
	Orders []models.Order
	// Vouched is those of them that the shopper confirmed on purpose, or that an agent has kept before.
	Vouched []models.OrderID
}

// CasePageSize is how many orders of a case are shown side by side.
const CasePageSize = 12

// Queue returns a page of open cases: those that hold unshipped orders first, then by age.
func (d *Desk) Queue(ctx context.Context, page int) (files []CaseFile, more bool, err error) {
	const ordersShown = 5
	var cases []Case
	err = d.store.DB.Read(ctx, "reading the queue", func(q *gorm.DB) error {
		err := q.Where("verdict = ''").Order("held DESC, all_shipped, opened_at, id").
			Offset(page * models.PageSize).Limit(models.PageSize + 1).Find(&cases).Error
		if err != nil {
			return err
		}
		for _, c := range cases[:min(len(cases), models.PageSize)] {
			orders, err := ordersIn(q, c.ID, 0, ordersShown)
			if err != nil {
				return err
			}
			files = append(files, CaseFile{Case: c, Orders: orders})
		}
		return nil
	})
	return files, len(cases) > models.PageSize, err
}

// CaseFile returns a case with one page of its orders.
func (d *Desk) CaseFile(ctx context.Context, id models.CaseID, page int) (file CaseFile, err error) {
	err = d.store.DB.Read(ctx, "reading a case", func(q *gorm.DB) error {
		// The case is read first: should it change before its orders are, its version is the stale one.
		if err := q.Take(&file.Case, "id = ?", id).Error; err != nil {
			return err
		}
		if file.Orders, err = ordersIn(q, id, page*CasePageSize, CasePageSize); err != nil {
			return err
		}
		file.Vouched, err = vouchedIn(q.Where("id IN ?", idsOf(file.Orders)), id)
		return err
	})
	return file, err
}

// membersOf is the subquery for the IDs of a case's orders.
func membersOf(q *gorm.DB, id models.CaseID) *gorm.DB {
	return q.Session(&gorm.Session{NewDB: true}).Model(&CaseOrder{}).Select("order_id").Where("case_id = ?", id)
}

func ordersIn(q *gorm.DB, id models.CaseID, skip, count int) (orders []models.Order, err error) {
	err = models.Orders(q).Order("id").Find(&orders, "id IN (?)", membersOf(q, id).Order("order_id").Limit(count).Offset(skip)).Error
	return orders, err
}

// standingIn starts a query on the orders of a case that stand. CROSS JOIN makes SQLite start from the case.
func standingIn(q *gorm.DB, id models.CaseID) *gorm.DB {
	return q.Table("case_orders CROSS JOIN orders").Where("id = order_id AND case_id = ?", id).Where(models.Standing)
}

// vouchedIn lists, in order, those of a case's orders that their shopper confirmed on purpose or that an agent has kept before.
func vouchedIn(q *gorm.DB, id models.CaseID) (ids []models.OrderID, err error) {
	err = standingIn(q, id).Where(`repeat_of <> 0 OR id IN (SELECT repeat_of FROM orders WHERE id IN (?))
		OR EXISTS (SELECT 1 FROM order_events e WHERE e.order_id = orders.id AND action = ?)`, membersOf(q, id), models.ActionKept).
		Order("id").Pluck("id", &ids).Error
	return ids, err
}

func idsOf(orders []models.Order) []models.OrderID {
	ids := make([]models.OrderID, len(orders))
	for i, order := range orders {
		ids[i] = order.ID
	}
	return ids
}

// openCasesOf returns the open case of each order that has one. Orders in one case share one value.
func openCasesOf(q *gorm.DB, ids []models.OrderID) (map[models.OrderID]*Case, error) {
	byOrder, byID := map[models.OrderID]*Case{}, map[models.CaseID]*Case{}
	for some := range slices.Chunk(ids, idsAtOnce) {
		var rows []struct {
			Case
			OrderID models.OrderID
		}
		if err := q.Table("case_orders CROSS JOIN cases").Find(&rows, "id = case_id AND verdict = '' AND order_id IN ?", some).Error; err != nil {
			return nil, err
		}
		for _, row := range rows {
			if byID[row.ID] == nil {
				byID[row.ID] = &row.Case
			}
			byOrder[row.OrderID] = byID[row.ID]
		}
	}
	return byOrder, nil
}
