// Package once makes a database write happen once, however often its request arrives.
//
// A reload, a double click or a gateway's retry sends the same request again. The usual guard stores
// the reply after the handler has committed, so a crash between the two runs the handler twice. This
// package commits the request's key in the same transaction as your writes: either both exist, or
// neither does. It works on the SQLite or PostgreSQL database that you already open with GORM, across
// any number of processes, and needs no other server.
//
// # Guarding a function
//
// Make one [Store] when the program starts, and put the writes in a call to [Do]:
//
//	store, err := once.New(db)
//
//	order, replayed, err := once.Do(ctx, store, once.Key{Scope: userID, ID: cartID}, cart,
//		func(tx *gorm.DB) (Order, error) {
//			order := Order{Item: cart.Item}
//			err := tx.Create(&order).Error
//			return order, err
//		})
//
// The first call runs the function. A repeat gets the stored result, and waits for it if the first
// call is still running. If the function fails, nothing is stored and the key can be used again.
//
// # Guarding a handler
//
// A [Middleware] does the same for an HTTP handler, which gets its transaction from [Tx]. The key
// comes from the Idempotency-Key header, or from a signed hidden field that [Middleware.Field] writes.
// For Echo, use package oneorder/once/onceecho.
//
// # Choosing a key
//
// The scope says whose key it is, and must come from something that the client cannot choose freely,
// such as its session. The ID should belong to the purchase, as a cart's ID does. An ID that is made
// for each view of a form stops a reload, but not a second tab.
//
// # What is not covered
//
// Only writes through the transaction are guarded. An e-mail or a card charge cannot be rolled back,
// so write a row that asks for it, and act on that row after the commit. Keys are kept until
// [Store.Prune] deletes them.
//
// # SQLite and PostgreSQL
//
// On PostgreSQL each call has a transaction of its own, at the database's default isolation level,
// and waits only for a call with the same key.
//
// SQLite has one writer, and its commits are slow. So calls take turns, and those that are waiting
// share one commit, each under a savepoint. One call's error, panic or cancellation does not undo the
// others, but a slow function delays them. In WAL mode a repeat is answered without waiting for a turn.
//
// # Reading the source
//
// Start with once.go, and then guard.go, which is the whole guard. It gets a transaction from postgres.go
// or sqlite.go, and lends that to your function in loan.go. For HTTP, middleware.go reads the request
// (request.go), calls the same guard, and holds the reply back until the commit (reply.go).
package once
