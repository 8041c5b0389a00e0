// Package batch lets concurrent callers share one expensive step: a commit, a Redis round trip, a query.
package batch

import (
	"errors"
	"runtime"
	"sync"
)

// ErrFull means that the item was turned away, and so was not run.
var ErrFull = errors.New("too many requests are waiting")

// Queue runs one batch at a time. There is no timer: a lone item runs at once, and whatever
// arrives meanwhile forms the next batch. So batches grow only with the load.
type Queue[T any] struct {
	run           func([]T)
	size, backlog int

	mu      sync.Mutex
	busy    bool
	waiting []*group[T]
}

type group[T any] struct {
	items []T
	done  chan struct{}
}

// NewQueue returns a queue that passes run up to size items, and keeps up to backlog batches waiting.
func NewQueue[T any](size, backlog int, run func([]T)) *Queue[T] {
	return &Queue[T]{run: run, size: size, backlog: backlog}
}

// Do returns once the item has been run, in a batch that began after Do was called.
func (q *Queue[T]) Do(item T) error {
	q.mu.Lock()
	if !q.busy {
		q.busy = true
		q.mu.Unlock()
		defer q.handOver()
		q.run([]T{item})
		return nil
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
	return nil
}

// handOver leaves the waiting batches to a goroutine, so that the lone caller can answer its client.
func (q *Queue[T]) handOver() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.busy = len(q.waiting) > 0; q.busy {
		go q.drain()
	}
}

func (q *Queue[T]) drain() {
	for {
		runtime.Gosched() // callers that are ready to run join this batch instead of the next
		q.mu.Lock()
		if q.busy = len(q.waiting) > 0; !q.busy {
			q.mu.Unlock()
			return
		}
		next := q.waiting[0]
		q.waiting = q.waiting[1:]
		q.mu.Unlock()
		q.run(next.items)
		close(next.done)
	}
}
