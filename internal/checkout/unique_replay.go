package checkout

import (
	"context"

	"oneorder/models"
)

// uniqueReplay commits the request ID with the order, under a unique index, and answers a repeat
// with that order. It uses no Redis and no lock, and without the index it would order twice.
//
// Stops: every resend of one page, however late and in any race, with the order as its answer.
// Gets through: a new page, for that has a new ID. Every repeat costs a transaction.
var uniqueReplay = &Scheme{Name: "unique-replay", Origin: Common, UniqueIndex: true, submit: textbook(saveOrReplay)}

func saveOrReplay(ctx context.Context, a *attempt) (Result, error) {
	result, err := a.save(ctx)
	if err != nil || result.Outcome == models.Placed {
		return result, err
	}

	// Any refusal may be of a repeat: "sold out" comes before the insert, when the first took the last unit.
	repeat, found, err := a.fromDatabase(ctx)
	if !found {
		return result, err
	}
	if result.Layer == LayerConstraint {
		repeat.Layer = LayerConstraint
	}
	return repeat, nil
}
