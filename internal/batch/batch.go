// Package batch lets concurrent callers share one expensive step, such as a commit or a Redis round
// trip. A commit of a hundred orders takes little longer than a commit of one.
package batch

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

// ErrFull means that the item was turned away, and so was not run.
var ErrFull = errors.New("too many requests are waiting")

// ErrPanic means that the item's batch panicked, so any part of its work may have been done. The
// error that wraps it holds the panic's value and stack, for the log.
var ErrPanic = errors.New("a batch panicked")

// Queue runs one batch at a time. It never waits for a batch to fill: an item that finds the queue
// idle runs at once, and the items that arrive meanwhile form the next batch. So a quiet shop pays
// no delay, and batches grow with the load.
type Queue[T any] struct {
	run           func([]T)
	size, backlog int

	mu      sync.Mutex
	busy    bool        // a batch is running
	waiting []*group[T] // oldest first
}

// group is one waiting batch. Its callers read err after done is closed.
type group[T any] struct {
	items []T
	err   error
	done  chan struct{}
}

// NewQueue returns a queue that passes run up to size items, and keeps up to backlog batches waiting.
func NewQueue[T any](size, backlog int, run func([]T)) *Queue[T] {
	return &Queue[T]{run: run, size: size, backlog: backlog}
}

// Do returns once the item has been run, in a batch that began after Do was called. Its
// error is ErrFull or ErrPanic. The item itself must carry any other result.
func (q *Queue[T]) Do(item T) error {
	q.mu.Lock()
	if !q.busy {
		q.busy = true
		q.mu.Unlock()
		defer q.handOver()
		return q.runSafely([]T{item})
	}
	if n := len(q.waiting); n == 0 || len(q.waiting[n-1].items) == q.size {
		if n == q.backlog {
			q.mu.Unlock()
			return ErrFull
		}
		q.waiting = append(q.waiting, &group[T]{done: make(chan struct{})})
	}
	last := q.waiting[len(q.waiting)-1]
	last.items = append(last.items, item)
	q.mu.Unlock()
	<-last.done
	return last.err
}

// runSafely turns a panic into an error. Most batches run in the queue's own goroutine, where no
// HTTP middleware would catch the panic, and it would end the process.
func (q *Queue[T]) runSafely(items []T) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%w: %v\n%s", ErrPanic, value, debug.Stack())
		}
	}()
	q.run(items)
	return nil
}

// handOver is called by a caller that found the queue idle and ran its own item. It leaves what
// arrived meanwhile to a new goroutine, so that the caller need not wait for other people's work.
func (q *Queue[T]) handOver() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.busy = len(q.waiting) > 0
	if q.busy {
		go q.drain()
	}
}

// drain runs the waiting batches until there are none.
func (q *Queue[T]) drain() {
	for {
		runtime.Gosched() // Yielding lets callers that are about to arrive join this batch.
		q.mu.Lock()
		if len(q.waiting) == 0 {
			q.busy = false
			q.mu.Unlock()
			return
		}
		next := q.waiting[0]
		q.waiting = q.waiting[1:]
		q.mu.Unlock()
		next.err = q.runSafely(next.items)
		close(next.done)
	}
}
