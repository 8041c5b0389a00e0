package faults

import (
	"context"
	"sync/atomic"
)

// Gate stops the first request that comes to it, until it is opened. Later requests walk through.
// This forces a race to go one way every time, which a sleep could only make likely.
type Gate struct {
	taken   atomic.Bool
	reached chan struct{}
	opened  <-chan struct{}
	open    context.CancelFunc
}

// NewGate returns a closed gate. It opens by itself when ctx ends, so no request waits for ever.
func NewGate(ctx context.Context) *Gate {
	ctx, open := context.WithCancel(ctx)
	return &Gate{reached: make(chan struct{}), opened: ctx.Done(), open: open}
}

// Pass is called by the request.
func (g *Gate) Pass() {
	if g.taken.CompareAndSwap(false, true) {
		close(g.reached)
		<-g.opened
	}
}

// Reached is closed once a request has come to the gate.
func (g *Gate) Reached() <-chan struct{} { return g.reached }

// Open lets the request go on. It may be called early, and more than once.
func (g *Gate) Open() { g.open() }
