package cashiers

import (
	"cmp"
	"context"

	"oneorder/models"
	"oneorder/models/payments"
)

// checking is the usual repair: it stores its session, and checks the order's status before it writes.
//
// Stops: a second press, a repeated notice and a stale one, if they come one after another.
// Gets through: any two that overlap, money for an order that no longer waits, and a lost notice.
type checking struct{ ledger }

func (c checking) Pay(ctx context.Context, id models.OrderID, page payments.Page) (string, error) {
	books, err := c.payable(ctx, id)
	if err != nil {
		return "", err
	}
	if last := lastSession(books); last != "" {
		if session, err := c.shop.Provider.Session(ctx, last); err != nil || session.State == payments.Open {
			return session.URL, err
		} else if session.State == payments.Paid {
			return "", cmp.Or(c.bookCharge(ctx, id, session.Charge), payments.ErrPaid)
		}
	}
	session, err := c.createSession(ctx, books, page)
	if err != nil {
		return "", err
	}
	return session.URL, c.storeSession(ctx, id, session.ID)
}

// confirm is the check, and then the write. Nothing stops another request from coming between them.
func (c checking) confirm(ctx context.Context, books *payments.Books, sessionID string) error {
	if books.Status != models.StatusPlaced || books.Payment != models.Unpaid {
		return nil
	}
	session, err := c.shop.Provider.Session(ctx, sessionID)
	if err != nil || session.State != payments.Paid {
		return err
	}
	return c.bookCharge(ctx, books.Order, session.Charge)
}

func (c checking) Returned(ctx context.Context, reference string, _ bool) (*payments.Books, error) {
	books, err := c.books(ctx, orderOf(reference))
	if err == nil {
		_ = c.confirm(ctx, books, lastSession(books)) // if this fails, there is still the notice
	}
	return books, err
}

func (c checking) Notice(ctx context.Context, body []byte, signature string) error {
	n, err := c.verify(body, signature)
	switch n.Type {
	case "checkout.session.completed":
		return c.ifKnown(ctx, "session_id", n.ID, func(b *payments.Books) error { return c.confirm(ctx, b, n.ID) })
	case "refund.created": // it may have been made on the provider's own site
		return c.ifKnown(ctx, "charge_id", n.ChargeID, func(b *payments.Books) error {
			if b.Payment == models.Refunded {
				return nil
			}
			return c.bookRefund(ctx, b.Order, n.ChargeID, n.refund())
		})
	}
	return err
}

func (c checking) Work(ctx context.Context) error {
	return c.expireAndRefund(ctx, func(id models.OrderID, chargeID string) error {
		refund, err := c.shop.Provider.Refund(ctx, noKey(), chargeID)
		if err != nil {
			return err
		}
		return c.bookRefund(ctx, id, chargeID, refund)
	})
}
