package cashiers

import (
	"context"

	"oneorder/models"
	"oneorder/models/payments"
)

// trusting is the webhook of a first tutorial: it sends no key of its own, and does what each notice says.
//
// Stops: a forged notice, and paying for an order that it knows to be paid.
// Gets through: a second payment page, and any notice that comes twice, late or never.
type trusting struct{ ledger }

func (t trusting) Pay(ctx context.Context, id models.OrderID, page payments.Page) (string, error) {
	books, err := t.payable(ctx, id)
	if err != nil {
		return "", err
	}
	session, err := t.createSession(ctx, books, page)
	return session.URL, err
}

// Returned only shows the order. Anyone can type this address, so the notice decides.
func (t trusting) Returned(ctx context.Context, reference string, _ bool) (*payments.Books, error) {
	return t.books(ctx, orderOf(reference))
}

func (t trusting) Notice(ctx context.Context, body []byte, signature string) error {
	n, err := t.verify(body, signature)
	switch n.Type {
	case "checkout.session.completed":
		return t.bookCharge(ctx, orderOf(n.Reference), n.charge())
	case "checkout.session.expired":
		return t.markUnpaid(ctx, orderOf(n.Reference))
	case "payment_intent.payment_failed":
		return t.ifKnown(ctx, "charge_id", n.ID, func(b *payments.Books) error { return t.markUnpaid(ctx, b.Order) })
	case "refund.created":
		return t.ifKnown(ctx, "charge_id", n.ChargeID, func(b *payments.Books) error { return t.bookRefund(ctx, b.Order, n.ChargeID, n.refund()) })
	}
	return err
}

// Work asks for each refund until a call succeeds, and then waits for its notice.
func (t trusting) Work(ctx context.Context) error {
	return t.expireAndRefund(ctx, func(id models.OrderID, chargeID string) error {
		if _, err := t.shop.Provider.Refund(ctx, noKey(), chargeID); err != nil {
			return err
		}
		return t.markRefundAsked(ctx, id, chargeID)
	})
}
