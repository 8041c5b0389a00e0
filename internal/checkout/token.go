package checkout

import (
	"context"

	"oneorder/models"
)

// token checks and deletes the request ID in one Redis step, and then saves.
//
// Stops: every resend of one page, with no lock and no race.
// Gets through: a new page, and a failover that undoes the delete. It also loses orders: once a
// save has failed or Redis has lost the ID, an honest retry looks like a repeat.
var token = &Scheme{Name: "token", Origin: Brief, RedisID: true, submit: textbook(takeThenSave)}

func takeThenSave(ctx context.Context, a *attempt) (Result, error) {
	if stored, err := a.redis.Take(ctx, a.idKey()); err != nil || stored == "" {
		return refuse(models.Spent, LayerRequestID, err)
	}
	return a.save(ctx) // the ID is spent, whether or not this succeeds
}
