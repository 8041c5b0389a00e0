package models

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"
)

// Actor is who did something: a member of staff by e-mail address, or one of these.
type Actor string

// The actors that are not staff.
const (
	ByShopper Actor = "shopper"
	ByChecker Actor = "checker"
)

// Action is what was done to an order, and so why its status is what it is.
type Action string

// The actions.
const (
	ActionPlaced    Action = "placed"
	ActionFlagged   Action = "flagged"
	ActionLinked    Action = "linked"
	ActionKept      Action = "kept"
	ActionDuplicate Action = "duplicate" // cancelled as one
	ActionReturnDue Action = "return-due"
	ActionCancelled Action = "cancelled"
	ActionReplaced  Action = "replaced" // cancelled for a corrected order
	ActionShipped   Action = "shipped"
	ActionReturned  Action = "returned"
)

// OrderEvent is one line of an order's history.
type OrderEvent struct {
	ID      int64
	OrderID OrderID
	At      Time
	Actor   Actor
	Action  Action
	CaseID  CaseID
}

// History lists what happened to an order, oldest first. Being placed and being flagged are read
// from the order and its cases, so that neither costs a row.
func (s *Store) History(ctx context.Context, o Order) ([]OrderEvent, error) {
	events := []OrderEvent{{At: o.PlacedAt, Actor: ByShopper, Action: ActionPlaced}}
	err := s.read(ctx, func(db *gorm.DB) error {
		var stored []OrderEvent
		if err := db.Where("order_id = ?", o.ID).Order("id").Find(&stored).Error; err != nil {
			return err
		}
		var cases []Case
		err := db.Where("id IN (SELECT case_id FROM case_orders WHERE order_id = ? AND NOT by_hand)", o.ID).Find(&cases).Error
		for _, c := range cases {
			events = append(events, OrderEvent{At: max(c.OpenedAt, o.PlacedAt), Actor: ByChecker, Action: ActionFlagged, CaseID: c.ID})
		}
		events = append(events, stored...)
		return err
	})
	slices.SortStableFunc(events, func(a, b OrderEvent) int { return cmp.Compare(a.At, b.At) })
	return events, err
}
