package cashier

import (
	"context"

	"oneorder/models"
	"oneorder/models/payments"
)

// Teller is the part of a Cashier that moves money. The lab puts simpler ones in its place, to show how they fail.
type Teller interface {
	Pay(ctx context.Context, id models.OrderID, page payments.Page) (address string, err error)
	Returned(ctx context.Context, attemptID string, saysPaid bool) (*payments.Books, error)
	Notice(ctx context.Context, body []byte, signature string) error
	Ship(ctx context.Context, id models.OrderID, by models.Agent) error
	Work(ctx context.Context) error
}
