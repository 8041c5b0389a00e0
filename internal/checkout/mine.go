package checkout

import (
	"context"
	"time"

	"oneorder/internal/cache"
	"oneorder/models"
)

// mine is your own scheme. Replace the panic below with your code, and start the shop again. The
// scheme then has a column in the lab, and works with --scheme mine and by hand.
var mine = yours(Scheme{
	Button:      false, // grey the submit button out
	RedisID:     false, // store the request ID in Redis, under a.idKey(), when the form is shown
	UniqueIndex: false, // save the request ID with the order, under the unique index
	CartID:      false, // use the cart's ID as the request ID, so that two tabs share it
	Support:     false, // ask about a look-alike, and have a desk

	submit: textbook(submitMine),
})

// submitMine decides one submission, whose fields have been checked. The other schemes show these in use:
//
//	a.RequestID                        the ID that the form carried
//	a.save(ctx)                        place the order, in one transaction
//	a.fromDatabase(ctx)                the order under that ID, as a reply; it needs UniqueIndex
//	a.redis.Get, Take, Set, Delete     GET, GETDEL, SET and DEL
//	a.redis.Claim, Release             take and free a lock; Claim returns its holder's value, or "" if you got it
//	cache.Entry{Key, Value, TTL}       what those write; the TTL is sent in whole seconds, so give at least one
//	a.clock.Sleep(ctx, d)              wait; unlike time.Sleep, it lets the lab move other requests
//	refuse(models.Spent, layer, err)   say "already submitted"; models.Busy says "processing"
func submitMine(ctx context.Context, a *attempt) (Result, error) { //nolint:revive // your code will use both
	panic("write your scheme here")
}

// This keeps the imports ready until your code uses them.
var _, _, _ = time.Second, cache.Entry{}, models.Placed
