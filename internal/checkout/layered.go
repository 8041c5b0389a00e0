package checkout

import "context"

// Layered is the shop's own scheme: all five, each doing only what it is good at. The database holds
// the guarantee. Redis keeps repeats away from the writer; it may delay a request or answer a
// repeat, but it never refuses one, so its errors are not even looked at.
//
// Stops: every resend, with the order as its answer; the same order under a new ID, with a question.
// Gets through: another guest browser, or a new cart with other details or hours later. The desk
// holds those that it can match.
var Layered = &Scheme{
	Name: "layered", Origin: ThisShop,
	Button: true, RedisID: true,
	UniqueIndex: true, LookUp: true,
	CartID: true, Support: true, Redirects: true, HTMX: true,
	submit: layered,
}

func layered(ctx context.Context, a *attempt) (Result, error) {
	// Check and delete the one-time ID. If it was there, this is probably the first arrival.
	if first := a.takeID(ctx); !first {
		if repeat, found := a.fromReceipt(ctx); found {
			return repeat, nil
		}
		// For an API call a missing ID hints at nothing, and most calls are new orders.
		if a.fromForm() {
			if repeat, found, _ := a.fromDatabase(ctx); found {
				return repeat, nil
			}
		}
	}

	// A refusal says that nothing was ordered, so make sure of that.
	if refusal, ok := a.check(); !ok {
		if repeat, found, err := a.fromDatabase(ctx); found || err != nil {
			return repeat, err
		}
		return refusal, nil
	}

	// Let a copy that is being saved finish first. The lock only delays.
	lock := a.newLock()
	if repeat, found := a.waitFor(ctx, lock); found {
		return repeat, nil
	}

	// One transaction decides, by looking the ID up under the write lock: see models/decide.go.
	// Should that ever miss an order, the unique index still refuses the insert.
	a.draft.Expired = a.expired(a.began)
	result, err := a.save(ctx)
	if result.Layer == LayerConstraint {
		result, _, err = a.fromDatabase(ctx)
	}

	// Leave a receipt, then unlock. Without the receipt, Redis would forget the order here.
	_ = a.redis.Release(ctx, lock, a.receiptFor(result)...)
	return result, err
}
