// Package faults holds, loses and fails a shop's requests, for the lab and the tests. It wraps the
// shop's network, Redis and database from outside, so the checkout has no branch for any of this.
//
// A submission meets the faults (above the line) and the points (below it) in this order:
//
//	      LoseRequest       RedisDown        FailSave         Crash  LoseResponse
//	browser ───┴──► shop ──┬────┴──► lock ──┬───┴──► save ──┬───┴─────────┴──► browser
//	                   BeforeLock       BeforeSave      AfterSave
package faults

import "context"

// Fault is something that goes wrong with a request.
type Fault string

// The faults.
const (
	LoseRequest  Fault = "lose-request"  // the shop never gets the request
	RedisDown    Fault = "redis-down"    // Redis refuses the connection
	FailSave     Fault = "fail-save"     // the database fails, and stores nothing
	Crash        Fault = "crash"         // the order is committed, and none of the code after that runs
	LoseResponse Fault = "lose-response" // the shop answers, and the answer never arrives
)

// Point is a place in the shop at which a request can be held, so that others overtake it.
type Point int

// The points, in the order in which a request passes them.
const (
	BeforeLock Point = iota + 1
	BeforeSave
	AfterSave
)

// Plan decides what happens to each request. Its methods run on the request's own goroutine, and
// can tell which request it is from the context.
type Plan interface {
	// Strikes is asked at the moment when the fault could happen.
	Strikes(ctx context.Context, fault Fault) bool
	// Hold returns when the request may go on from this point, which is usually at once.
	Hold(ctx context.Context, point Point)
}
