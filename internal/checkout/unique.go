package checkout

import (
	"context"

	"oneorder/models"
)

// unique embeds a request ID in the page, and stores it with the order under a unique index.
//
// Stops: every resend of one page, however late, with or without Redis.
// Gets through: a new page, for that has a new ID. Every repeat reaches the database's writer, and
// the shopper is told "already submitted", not which order that was.
var unique = &Scheme{Name: "unique", UniqueIndex: true, submit: textbook(saveOnce)}

func saveOnce(ctx context.Context, a *attempt) (Result, error) {
	result, err := a.save(ctx)
	if result.Layer == LayerIndex {
		return refuse(models.Spent, LayerIndex, nil)
	}
	return result, err
}
