package cashiers

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"gorm.io/gorm"

	"oneorder/internal/cashier"
	"oneorder/models"
	"oneorder/models/desk"
	"oneorder/models/payments"
)

// ledger writes to the shop's own tables, so that the same pages and the same judge read every
// column. Each write is one transaction, and does what it is told without the rules of package payments.
type ledger struct{ shop *cashier.Cashier }

func (l ledger) books(ctx context.Context, id models.OrderID) (*payments.Books, error) {
	return l.shop.Payments.Books(ctx, id)
}

func (l ledger) payable(ctx context.Context, id models.OrderID) (*payments.Books, error) {
	books, err := l.books(ctx, id)
	if err != nil {
		return nil, err
	}
	return books, books.Payable(l.shop.Orders.Now())
}

// storedFor returns the books that hold a notice's session or charge, or nil if none do.
func (l ledger) storedFor(ctx context.Context, n notice) (*payments.Books, error) {
	return l.shop.Orders.DB.Get(ctx, "looking for a payment", func(q *gorm.DB) (*payments.Books, error) {
		var ids []models.OrderID
		err := q.Table("payment_attempts").Where("session_id = ? OR charge_id = ?", n.ID, cmp.Or(n.ChargeID, n.ID)).Pluck("order_id", &ids).Error
		if err != nil || len(ids) == 0 {
			return nil, err
		}
		return payments.BooksIn(q, ids[0])
	})
}

func lastSession(books *payments.Books) string {
	for _, a := range slices.Backward(books.Attempts) {
		if a.SessionID != "" {
			return a.SessionID
		}
	}
	return ""
}

func (l ledger) write(ctx context.Context, id models.OrderID, change func(*gorm.DB, *payments.Books) error) error {
	return l.shop.Orders.DB.Write(ctx, "booking a payment", func(tx *gorm.DB) error {
		books, err := payments.BooksIn(tx, id)
		if err != nil {
			return err
		}
		return change(tx, books)
	})
}

func (l ledger) addAttempt(tx *gorm.DB, b *payments.Books, state payments.AttemptState, sessionID string, c payments.Charge) error {
	now := l.shop.Orders.Now()
	return tx.Exec(`INSERT INTO payment_attempts (order_id, position, id, provider, live, cents, currency, title, locale, return_url,
		created_at, state, reason, session_id, url, confirming, charge_id, charged_cents, charged_currency, charged_at)
		VALUES (?, ?, ?, ?, FALSE, ?, ?, '', '', '', ?, ?, '', ?, '', FALSE, ?, ?, ?, ?)`,
		b.Order, len(b.Attempts), rand.Text(), payments.BuiltIn, b.TotalCents, payments.Currency, now, state, sessionID, c.ID, c.Cents, c.Currency, now).Error
}

func (l ledger) mark(tx *gorm.DB, id models.OrderID, payment models.Payment, action models.Action) error {
	if err := tx.Exec("UPDATE orders SET payment = ? WHERE id = ?", payment, id).Error; err != nil || action == "" {
		return err
	}
	return tx.Create(&models.OrderEvent{OrderID: id, At: l.shop.Orders.Now(), Actor: models.ByProvider, Action: action}).Error
}

// storeSession stores no open attempt, because the shop allows an order only one, and waits for it to end.
func (l ledger) storeSession(ctx context.Context, id models.OrderID, sessionID string) error {
	return l.write(ctx, id, func(tx *gorm.DB, b *payments.Books) error {
		return l.addAttempt(tx, b, payments.AttemptEnded, sessionID, payments.Charge{})
	})
}

func (l ledger) bookCharge(ctx context.Context, id models.OrderID, charge payments.Charge) error {
	return l.write(ctx, id, func(tx *gorm.DB, b *payments.Books) error {
		if err := l.addAttempt(tx, b, payments.AttemptPaid, "", charge); err != nil {
			return err
		}
		return l.mark(tx, id, models.Paid, models.ActionPaid)
	})
}

func (l ledger) markUnpaid(ctx context.Context, id models.OrderID) error {
	return l.write(ctx, id, func(tx *gorm.DB, _ *payments.Books) error {
		if err := tx.Exec("UPDATE payment_attempts SET state = ? WHERE order_id = ?", payments.AttemptEnded, id).Error; err != nil {
			return err
		}
		return l.mark(tx, id, models.Unpaid, "")
	})
}

func (l ledger) markRefundAsked(ctx context.Context, id models.OrderID, chargeID string, _ payments.Outcome) error {
	return l.write(ctx, id, func(tx *gorm.DB, _ *payments.Books) error {
		return tx.Exec("UPDATE refunds SET state = ? WHERE charge_id = ? AND state = ?", payments.RefundPending, chargeID, payments.RefundSending).Error
	})
}

// bookRefund completes the refund that the charge is waiting for, or else adds one.
func (l ledger) bookRefund(ctx context.Context, id models.OrderID, chargeID string, refund payments.Outcome) error {
	return l.write(ctx, id, func(tx *gorm.DB, b *payments.Books) error {
		position := slices.IndexFunc(b.Refunds, func(r payments.Refund) bool { return r.ChargeID == chargeID && r.ProviderID == "" })
		if position < 0 {
			position = len(b.Refunds)
		}
		if err := tx.Exec(`INSERT INTO refunds (order_id, position, id, charge_id, cents, created_at, state, reason, provider_id)
			VALUES (?, ?, '', ?, ?, ?, ?, '', ?) ON CONFLICT (order_id, position) DO UPDATE SET state = excluded.state, provider_id = excluded.provider_id`,
			id, position, chargeID, refund.Cents, l.shop.Orders.Now(), payments.RefundSucceeded, refund.ProviderID).Error; err != nil {
			return err
		}
		return l.mark(tx, id, models.Refunded, models.ActionRefunded)
	})
}

// expireAndRefund cancels the orders that are still marked unpaid at their deadline. Then it refunds
// what is owed: cancelling an order notes a refund for each charge that was booked by then. Each call
// goes out with no key, and onReply is handed its reply.
func (l ledger) expireAndRefund(ctx context.Context, onReply func(context.Context, models.OrderID, string, payments.Outcome) error) error {
	var overdue []models.OrderID
	var owed []struct {
		OrderID  models.OrderID
		ChargeID string
	}
	err := l.shop.Orders.DB.Read(ctx, "looking for payments that are due", func(q *gorm.DB) error {
		placedBy := l.shop.Orders.Now().Add(-models.PayWithin)
		return errors.Join(
			q.Raw("SELECT id FROM orders WHERE status = ? AND payment = ? AND placed_at <= ?", models.StatusPlaced, models.Unpaid, placedBy).Scan(&overdue).Error,
			q.Raw("SELECT order_id, charge_id FROM refunds WHERE state = ? ORDER BY order_id, position", payments.RefundSending).Scan(&owed).Error)
	})
	for _, id := range overdue {
		err = cmp.Or(err, l.shop.Orders.Expire(ctx, id))
	}
	for _, o := range owed {
		refund, failure := l.shop.Provider.Refund(ctx, noKey(), o.ChargeID)
		if failure == nil {
			failure = onReply(ctx, o.OrderID, o.ChargeID, refund)
		}
		err = cmp.Or(err, failure)
	}
	return err
}

// Ship ships an order that is marked paid, and does not ask the provider.
func (l ledger) Ship(ctx context.Context, id models.OrderID, by models.Agent) error {
	return l.shop.Orders.DB.Write(ctx, "shipping an order", func(tx *gorm.DB) error {
		event := models.OrderEvent{OrderID: id, At: l.shop.Orders.Now(), Actor: by.Actor, Action: models.ActionShipped}
		if order, err := models.OrderIn(tx, id); err != nil {
			return err
		} else if err := cmp.Or(order.Allows(event.Action), desk.MayShip(tx, id)); err != nil {
			return err
		} else if err := models.Advance(tx, models.Change{OrderEvent: event}, id); err != nil {
			return err
		}
		return desk.Review(tx, id, by.Actor, event.At)
	})
}
