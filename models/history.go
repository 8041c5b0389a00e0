package models

import (
	"gorm.io/gorm"
)

// Actor is who did something: a member of staff by e-mail address, or one of these.
type Actor string

// The actors that are not staff.
const (
	ByShopper  Actor = "shopper"
	ByChecker  Actor = "checker"
	ByProvider Actor = "provider" // the payment provider
	ByDeadline Actor = "deadline"
)

// Agent is a member of staff at one browser. Two people may share an account, but each signs in.
type Agent struct {
	Actor  Actor
	SignIn string // differs for each sign-in, and is not its token
}

// Action is what was done to an order, and so why its status is what it is.
type Action string

// The actions.
const (
	ActionPlaced      Action = "placed"
	ActionFlagged     Action = "flagged"
	ActionLinked      Action = "linked"
	ActionKept        Action = "kept"
	ActionDuplicate   Action = "duplicate" // cancelled as one
	ActionReturnDue   Action = "return-due"
	ActionCancelled   Action = "cancelled"
	ActionReplaced    Action = "replaced" // cancelled for a corrected order
	ActionExpired     Action = "expired"  // cancelled because it was not paid in time
	ActionShipped     Action = "shipped"
	ActionNotReturned Action = "not-returned" // it was due back, and the shopper keeps it
	ActionReturned    Action = "returned"

	ActionPaid          Action = "paid"
	ActionRefunded      Action = "refunded"
	ActionRefundFailed  Action = "refund-failed"
	ActionRefundRetried Action = "refund-retried"
	ActionSettled       Action = "settled" // a person has seen to the money outside the shop
)

// CaseID is the number by which staff know a case at the desk.
type CaseID int64

// OrderEvent is one line of an order's history.
type OrderEvent struct {
	ID      int64
	OrderID OrderID
	At      Time
	Actor   Actor
	Action  Action
	CaseID  CaseID
	Reason  string // an agent's own words, for a cancellation
	SignIn  string // the agent's, for a shipment
}

// Record adds the event to the history of each order.
func Record(tx *gorm.DB, event OrderEvent, ids ...OrderID) error {
	events := make([]OrderEvent, len(ids))
	for i, id := range ids {
		event.OrderID = id
		events[i] = event
	}
	return tx.CreateInBatches(events, 500).Error
}
