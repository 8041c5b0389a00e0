package throwaway

import (
	"context"
	"strings"

	"gorm.io/gorm"

	"oneorder/internal/lab"
	"oneorder/internal/stripe/testprovider"
	"oneorder/models"
	"oneorder/models/payments"
)

// Books returns both parties' records of each card order, newest first.
func (s *Shop) Books(ctx context.Context) (all []lab.Books, err error) {
	ids, err := s.Store.DB.Get(ctx, "listing card orders", func(q *gorm.DB) (ids []models.OrderID, err error) {
		err = q.Table("payments").Order("order_id DESC").Pluck("order_id", &ids).Error
		return ids, err
	})
	if err != nil {
		return nil, err
	}
	shops, err := s.Payments.BooksOf(ctx, ids...)
	if err != nil {
		return nil, err
	}
	providers, err := s.Provider.Books()
	for _, id := range ids {
		own := shops[id]
		b := lab.Books{Order: id.Number(), Price: own.TotalCents, Status: string(own.Status), Payment: string(own.Payment), Shop: shopTally(own)}
		b.Pages, b.Provider = providerTally(providers, id)
		all = append(all, b)
	}
	return all, err
}

func shopTally(books *payments.Books) (t lab.Tally) {
	for _, a := range books.Charges() {
		t.Charges, t.Charged = t.Charges+1, t.Charged+a.Charge.Cents
	}
	for _, r := range books.Refunds {
		if r.State == payments.RefundSucceeded {
			t.Refunds, t.Refunded = t.Refunds+1, t.Refunded+r.Cents
		}
	}
	return t
}

// providerTally knows an order's sessions by where they send the shopper, so it needs nothing of the shop's books.
func providerTally(books testprovider.Books, id models.OrderID) (pages int, t lab.Tally) {
	for _, session := range books.Sessions {
		if !strings.Contains(session.SuccessURL, "/orders/"+id.Number()+"/") {
			continue
		}
		pages++
		if !session.Paid() {
			continue
		}
		t.Charges, t.Charged = t.Charges+1, t.Charged+session.Amount
		for _, r := range books.Refunds {
			if r.PaymentIntent == *session.PaymentIntent && r.Status == "succeeded" {
				t.Refunds, t.Refunded = t.Refunds+1, t.Refunded+r.Amount
			}
		}
	}
	return pages, t
}
