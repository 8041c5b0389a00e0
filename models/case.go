package models

import (
	"context"

	"gorm.io/gorm"
)

// CaseID is the number by which staff know a case.
type CaseID int64

// Reasons is a set of grounds for suspicion. All but LinkedByHand also mean a shared product.
type Reasons int

// The reasons.
const (
	SameCustomer Reasons = 1 << iota
	SamePhone
	SameAddress
	LinkedByHand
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
	ID         CaseID
	OpenedAt   Time
	Reasons    Reasons
	Held       bool // false while the shopper has confirmed every repeat in it
	AllShipped bool
	Size       int
	Version    int // grows with every change, so that nobody decides on a stale page
	ChangedBy  Actor
	Verdict    Verdict
	Kept       string // the orders that were chosen, to recognise the same decision sent again
	ClosedAt   Time
	MergedInto CaseID
}

// CaseFile is a case with some of its orders, oldest first.
type CaseFile struct {
	Case
	Orders []Order
	// Vouched is those of them that the shopper confirmed on purpose, or that an agent has kept before.
	Vouched []OrderID
}

// CasePageSize is how many orders of a case are shown side by side.
const CasePageSize = 12

// Queue returns a page of open cases: those that hold unshipped orders first, then by age.
func (s *Store) Queue(ctx context.Context, page int) (files []CaseFile, more bool, err error) {
	const ordersShown = 5
	err = s.read(ctx, func(db *gorm.DB) error {
		var cases []Case
		err := db.Where("verdict = ''").Order("held DESC, all_shipped, opened_at, id").
			Offset(page * PageSize).Limit(PageSize + 1).Find(&cases).Error
		if more = len(cases) > PageSize; err != nil {
			return err
		}
		for _, c := range cases[:min(len(cases), PageSize)] {
			orders, err := ordersIn(db, c.ID, 0, ordersShown)
			if err != nil {
				return err
			}
			files = append(files, CaseFile{Case: c, Orders: orders})
		}
		return nil
	})
	return files, more, err
}

// CaseFile returns a case with one page of its orders.
func (s *Store) CaseFile(ctx context.Context, id CaseID, page int) (file CaseFile, err error) {
	err = s.read(ctx, func(db *gorm.DB) error {
		// The case is read first: should it change before its orders are, its version is the stale one.
		if err := db.Take(&file.Case, "id = ?", id).Error; err != nil {
			return err
		}
		if file.Orders, err = ordersIn(db, id, page*CasePageSize, CasePageSize); err != nil {
			return err
		}
		file.Vouched, err = column[OrderID](db.Raw("SELECT id FROM orders WHERE id IN @Shown AND "+vouchedFor,
			Ruling{Case: id, Shown: idsOf(file.Orders)}))
		return err
	})
	return file, err
}

func ordersIn(db *gorm.DB, id CaseID, skip, count int) ([]Order, error) {
	ids, err := column[OrderID](db.Raw(
		"SELECT order_id FROM case_orders WHERE case_id = ? ORDER BY order_id LIMIT ? OFFSET ?", id, count, skip))
	if err != nil {
		return nil, err
	}
	return loadOrders(db, ids)
}

// Hold is what stands between an order and the van.
type Hold struct {
	Unchecked bool
	Case      CaseID // the open case that the order is in, if any
	Held      bool   // by that case
}

// Err is nil if the order may ship.
func (h Hold) Err() error {
	switch {
	case h.Unchecked:
		return ErrUnchecked
	case h.Held:
		return ErrHeld
	}
	return nil
}

// Holds returns the hold on each of the orders.
func (s *Store) Holds(ctx context.Context, orders ...Order) (holds map[OrderID]Hold, err error) {
	err = s.read(ctx, func(db *gorm.DB) error {
		holds, err = holdsOn(db, idsOf(orders))
		return err
	})
	return holds, err
}

func idsOf(orders []Order) []OrderID {
	ids := make([]OrderID, len(orders))
	for i, order := range orders {
		ids[i] = order.ID
	}
	return ids
}

func holdsOn(db *gorm.DB, ids []OrderID) (map[OrderID]Hold, error) {
	checked, err := checkedUpTo(db)
	if err != nil {
		return nil, err
	}
	cases, err := openCasesOf(db, ids)
	holds := make(map[OrderID]Hold, len(ids))
	for _, id := range ids {
		hold := Hold{Unchecked: id > checked}
		if c := cases[id]; c != nil {
			hold.Case, hold.Held = c.ID, c.Held
		}
		holds[id] = hold
	}
	return holds, err
}

// openCasesOf returns the open case of each order that has one. Orders in one case share one value.
func openCasesOf(db *gorm.DB, ids []OrderID) (map[OrderID]*Case, error) {
	byOrder, byID := map[OrderID]*Case{}, map[CaseID]*Case{}
	var order OrderID
	var c Case
	return byOrder, bulk{`SELECT order_id, id, opened_at, reasons, held, all_shipped, size, version
		FROM case_orders CROSS JOIN cases WHERE id = case_id AND verdict = '' AND order_id IN (`, "?", ")"}.
		eachRow(db, idValues(ids), func() {
			if byID[c.ID] == nil {
				byID[c.ID] = new(c)
			}
			byOrder[order] = byID[c.ID]
		}, &order, &c.ID, &c.OpenedAt, &c.Reasons, &c.Held, &c.AllShipped, &c.Size, &c.Version)
}
