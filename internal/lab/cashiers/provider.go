package cashiers

import (
	"context"
	"encoding/json"

	stripego "github.com/stripe/stripe-go/v85"

	"oneorder/models"
	"oneorder/models/payments"
)

// noKey is what stripe-go sends when it is given no key: a new random one for each call. That covers
// a resend of this very call, by the library or by Go's HTTP client, but not the shop's next call.
func noKey() string { return stripego.NewIdempotencyKey() }

// createSession gives the order's number as the reference, which comes back in notices and with the shopper.
func (l ledger) createSession(ctx context.Context, books *payments.Books, page payments.Page) (payments.Session, error) {
	reference := books.Order.Number()
	page.ReturnURL += reference
	return l.shop.Provider.CreateSession(ctx, noKey(), payments.Attempt{ID: reference, Page: page, Cents: books.TotalCents, Currency: payments.Currency})
}

// orderOf returns zero, which no order has, for a malformed reference.
func orderOf(reference string) models.OrderID {
	id, _ := models.ParseNumber(reference)
	return id
}

// notice is what a webhook event says of its object, as it was when the event happened.
type notice struct {
	Type      string `json:"-"`
	ID        string `json:"id"`
	Reference string `json:"client_reference_id"`
	ChargeID  string `json:"payment_intent"`
	Total     int64  `json:"amount_total"` // of a session
	Amount    int64  `json:"amount"`       // of a refund
}

func (n notice) charge() payments.Charge {
	return payments.Charge{ID: n.ChargeID, Cents: n.Total, Currency: payments.Currency}
}

func (n notice) refund() payments.Outcome { return payments.Outcome{ProviderID: n.ID, Cents: n.Amount} }

// readNotice checks the signature, and finds the books that hold the notice's session or charge, if any do.
// With an error, the notice has no type.
func (l ledger) readNotice(ctx context.Context, body []byte, signature string) (notice, *payments.Books, error) {
	var event struct {
		Type string
		Data struct{ Object notice }
	}
	if _, err := l.shop.Provider.ReadNotice(body, signature); err != nil {
		return notice{}, nil, err
	} else if err := json.Unmarshal(body, &event); err != nil {
		return notice{}, nil, err
	}
	books, err := l.storedFor(ctx, event.Data.Object)
	if err != nil {
		return notice{}, nil, err
	}
	event.Data.Object.Type = event.Type
	return event.Data.Object, books, nil
}
