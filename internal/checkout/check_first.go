package checkout

import (
	"context"

	"oneorder/models"
)

// checkFirst looks for an order under the request ID, and inserts one if it finds none. The ID is
// stored with the order, but under no constraint.
//
// Stops: a resend that arrives after the first has committed, with a refusal that names no order.
// Gets through: every copy that looks before the first has committed, and a new page.
var checkFirst = &Scheme{Name: "check-first", Origin: Common, submit: textbook(lookThenSave)}

func lookThenSave(ctx context.Context, a *attempt) (Result, error) {
	if earlier, err := a.store.PlainReceipt(ctx, a.Shopper, a.RequestID); err != nil || earlier.ID != 0 {
		return refuse(models.Spent, LayerLookUp, err)
	}

	// The answer above may be out of date by now, and nothing checks again.
	a.draft.PlainRequestID = a.RequestID
	return a.save(ctx)
}
