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
	switch n, books, err := t.readNotice(ctx, body, signature); {
	case n.Type == "checkout.session.completed":
		return t.bookCharge(ctx, orderOf(n.Reference), n.charge())
	case n.Type == "checkout.session.expired":
		return t.markUnpaid(ctx, orderOf(n.Reference))
	case n.Type == "payment_intent.payment_failed" && books != nil:
		return t.markUnpaid(ctx, books.Order)
	case n.Type == "refund.created" && books != nil:
		return t.bookRefund(ctx, books.Order, n.ChargeID, n.refund())
	default:
		return err
	}
}

// Work asks for each refund until a call succeeds, and then waits for its notice.
func (t trusting) Work(ctx context.Context) error { return t.expireAndRefund(ctx, t.markRefundAsked) }
