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
	n, books, err := c.readNotice(ctx, body, signature)
	if books != nil && n.Type == "checkout.session.completed" {
		return c.confirm(ctx, books, n.ID)
	} else if books != nil && n.Type == "refund.created" && books.Payment != models.Refunded {
		return c.bookRefund(ctx, books.Order, n.ChargeID, n.refund())
	}
	return err
}

// Work books each refund from the provider's reply, and does not check again first.
func (c checking) Work(ctx context.Context) error { return c.expireAndRefund(ctx, c.bookRefund) }
