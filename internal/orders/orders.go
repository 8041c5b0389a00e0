// Package orders does what happens to an order as a whole. Each method is one transaction that joins
// the order (package models), its case at the desk (package desk) and its money (package payments), so
// none of them has to know the others. None calls the payment provider: a refund is stored here, and
// package cashier sends it.
package orders

import (
	"cmp"
	"context"
	"errors"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/desk"
	"oneorder/models/payments"
)

// Orders is safe for concurrent use. Every method is safe to repeat, and the write lock makes it safe to race.
type Orders struct {
	*models.Store
}

// Cancel cancels an order that has not shipped, and returns its stock and its money. An agent gives a reason.
func (o Orders) Cancel(ctx context.Context, id models.OrderID, by models.Actor, reason string) error {
	return o.step(ctx, models.OrderEvent{OrderID: id, Actor: by, Action: models.ActionCancelled, Reason: reason})
}

// Ship marks an order as shipped, if the desk has checked it and no open case holds it. A card order
// must be paid; Cashier.Ship first asks the provider whether it still is.
func (o Orders) Ship(ctx context.Context, id models.OrderID, by models.Agent) error {
	return o.step(ctx, models.OrderEvent{OrderID: id, Actor: by.Actor, SignIn: by.SignIn, Action: models.ActionShipped})
}

// TakeBack restocks and refunds a duplicate that had shipped and has now come back.
func (o Orders) TakeBack(ctx context.Context, id models.OrderID, by models.Actor) error {
	return o.step(ctx, models.OrderEvent{OrderID: id, Actor: by, Action: models.ActionReturned})
}

// LetKeep records that the shopper keeps a duplicate that was due back. It is an ordinary shipped order again.
func (o Orders) LetKeep(ctx context.Context, id models.OrderID, by models.Actor) error {
	return o.step(ctx, models.OrderEvent{OrderID: id, Actor: by, Action: models.ActionNotReturned})
}

// Expire cancels a card order whose time to pay is over, once no attempt can bring money any more.
// It leaves any other order as it is.
func (o Orders) Expire(ctx context.Context, id models.OrderID) error {
	return o.DB.Write(ctx, "expiring an order", func(tx *gorm.DB) error {
		books, err := payments.BooksIn(tx, id)
		if err != nil || !books.Expired(o.Now()) {
			return err
		}
		return o.advance(tx, models.OrderEvent{OrderID: id, Actor: models.ByDeadline, Action: models.ActionExpired})
	})
}

// Resolve carries out an agent's decision on a case, and refunds the duplicates that it cancels.
func (o Orders) Resolve(ctx context.Context, r desk.Resolution) error {
	return o.DB.Write(ctx, "resolving a case", func(tx *gorm.DB) error {
		copies, err := desk.Resolve(tx, r, o.Now())
		if err != nil {
			return err
		}
		ids := make([]models.OrderID, len(copies))
		for i, c := range copies {
			ids[i] = c.ID
		}
		return payments.Review(tx, o.Now(), ids...)
	})
}

func (o Orders) step(ctx context.Context, event models.OrderEvent) error {
	return o.DB.Write(ctx, "marking an order as "+string(event.Action), func(tx *gorm.DB) error {
		order, err := models.OrderIn(tx, event.OrderID)
		if err != nil {
			return err
		}
		if refusal := order.Allows(event.Action); refusal != nil {
			return unlessRepeated(tx, event, refusal)
		}
		if event.Action == models.ActionShipped {
			if err := desk.MayShip(tx, order.ID); err != nil {
				return err
			}
		}
		return o.advance(tx, event)
	})
}

// unlessRepeated lets a step succeed again for whoever took it. A second agent is refused. For a shipment
// that includes one on the same account, for two who both believe that they shipped an order would
// send two parcels. A shopper only needs it cancelled.
func unlessRepeated(tx *gorm.DB, event models.OrderEvent, refusal error) error {
	if event.Actor == models.ByShopper && errors.Is(refusal, models.ErrCancelled) {
		return nil
	}
	own := tx.Limit(1).Find(&models.OrderEvent{},
		"order_id = ? AND actor = ? AND sign_in = ? AND action = ?", event.OrderID, event.Actor, event.SignIn, event.Action)
	if own.Error != nil || own.RowsAffected > 0 {
		return own.Error
	}
	return refusal
}

func (o Orders) advance(tx *gorm.DB, event models.OrderEvent) error {
	event.At = o.Now()
	if err := models.Advance(tx, models.Change{OrderEvent: event}, event.OrderID); err != nil {
		return err
	}
	if err := payments.Review(tx, event.At, event.OrderID); err != nil {
		return err
	}
	return desk.Review(tx, event.OrderID, event.Actor, event.At)
}

// Save decides a draft, and sees to the order that it replaces, if any.
func (o Orders) Save(ctx context.Context, draft *models.Draft) (models.Decision, error) {
	if draft.Replaces == 0 {
		return o.Store.Save(ctx, draft)
	}
	var decision models.Decision
	err := o.DB.Write(ctx, "replacing an order", func(tx *gorm.DB) (err error) {
		decision, err = o.replace(tx, draft)
		if err == nil && decision.Outcome != models.Placed {
			return errUndo
		}
		return err
	})
	if err != nil && !errors.Is(err, errUndo) {
		return models.Decision{}, err
	}
	return decision, nil
}

// errUndo rolls back a replacement whose new order was not placed, so that both steps happen or neither.
var errUndo = errors.New("the new order was not placed")

// replace cancels first, so the new order can have the old one's stock and is not its look-alike.
func (o Orders) replace(tx *gorm.DB, draft *models.Draft) (models.Decision, error) {
	if earlier, err := models.ReceiptIn(tx, draft.Shopper, draft.RequestID); err != nil || earlier.ID != 0 {
		return models.Repeat(earlier, draft.Digest), err
	}
	old, err := models.OrderIn(tx, draft.Replaces)
	if err != nil || old.Allows(models.ActionReplaced) != nil {
		return models.Decision{Outcome: models.TooLate, Receipt: old.Receipt}, err
	}
	if err := o.advance(tx, models.OrderEvent{OrderID: old.ID, Actor: models.ByShopper, Action: models.ActionReplaced}); err != nil {
		return models.Decision{}, err
	}
	draft.RepeatOf = cmp.Or(draft.RepeatOf, old.RepeatOf) // a second order that was wanted is still wanted
	decision, err := o.SaveIn(tx, draft)
	if err != nil || decision.Outcome != models.Placed {
		return decision, err
	}
	if err := tx.Model(&models.Order{}).Where("id = ?", old.ID).Update("replaced_by", decision.Receipt.ID).Error; err != nil {
		return decision, err
	}
	return decision, tx.Model(&models.Order{}).Where("id = ?", decision.Receipt.ID).Update("replaces", old.ID).Error
}
