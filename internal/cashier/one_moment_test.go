package cashier_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

// Books that mixed two moments would show an unpaid order with a charge, which reads as a wrong amount.
// No gate fits inside one statement, so a reader keeps reading while each payment is booked.
func TestBooksAreReadAsOfOneMoment(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		for range 12 {
			order := s.CardOrder("mug")
			id, _ := models.ParseNumber(order.Number)
			s.Provider.Charge(order.Session)
			var notice sync.WaitGroup
			notice.Go(func() { s.Provider.DeliverAll(s.Other) })
			for paid := false; !paid; {
				books, err := s.Cashier.Payments.Books(t.Context(), id)
				require.NoError(t, err)
				paid = books.Payment == models.Paid
				require.Equal(t, paid, len(books.Charges()) > 0)
			}
			notice.Wait()
		}
	})
}
