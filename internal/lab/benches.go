package lab

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"oneorder/internal/checkout"
)

const (
	maxBenches       = 64 // two classrooms
	benchesPerTester = 4
	benchIdle        = 15 * time.Minute // an open page counts as use
)

// OpenBench makes a private shop. Whoever knows its ID can use it. A tester's fifth replaces their first.
func (l *Lab) OpenBench(ctx context.Context, tester string, scheme *checkout.Scheme) (*Bench, error) {
	if err := l.Ping(ctx); err != nil {
		return nil, err
	}
	b := &Bench{ID: strings.ToLower(rand.Text()), Scheme: scheme, tester: tester, opened: time.Now(), switches: map[Switch]bool{}}
	b.closing, b.released = make(chan struct{}), make(chan struct{})
	var err error
	if b.sandbox, err = l.newSandbox(ctx, b.wiring()); err != nil {
		return nil, err
	}
	b.examples, err = placeExamples(ctx, b.Shop)
	if err = errors.Join(err, b.Flush()); err != nil { // their receipts would only confuse
		return nil, errors.Join(err, b.close())
	}
	oldest, err := l.admit(b)
	if err != nil {
		return nil, errors.Join(err, b.close())
	} else if oldest != nil {
		l.CloseBench(oldest.ID)
	}
	return b, nil
}

func (l *Lab) admit(b *Bench) (oldest *Bench, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var theirs []*Bench
	for _, other := range l.benches {
		if other.tester == b.tester {
			theirs = append(theirs, other)
		}
	}
	if len(theirs) >= benchesPerTester {
		oldest = slices.MinFunc(theirs, func(a, b *Bench) int { return a.opened.Compare(b.opened) })
	}
	if l.closed || oldest == nil && len(l.benches) >= maxBenches {
		return nil, ErrFull
	}
	l.benches[b.ID] = b
	b.idle = time.AfterFunc(benchIdle, func() { l.CloseBench(b.ID) })
	return oldest, nil
}

// ErrNoBench means that a private shop has been closed, or never was.
var ErrNoBench = errors.New("no such private shop")

// UseBench keeps a private shop open while use runs.
func (l *Lab) UseBench(id string, use func(*Bench) error) error {
	l.mu.Lock()
	b := l.benches[id]
	if b == nil {
		l.mu.Unlock()
		return ErrNoBench
	}
	b.idle.Reset(benchIdle)
	b.users.Add(1)
	l.mu.Unlock()
	defer b.users.Done()
	return use(b)
}

// CloseBench deletes a private shop, if it is open. It waits for its users, so it must not be called by one.
func (l *Lab) CloseBench(id string) {
	l.mu.Lock()
	b, open := l.benches[id]
	delete(l.benches, id)
	l.mu.Unlock()
	if open {
		b.idle.Stop()
		close(b.closing)
		b.users.Wait()
		_ = b.close() // at worst a temporary folder stays, and keys that expire by themselves
	}
}

// CloseBenches deletes them all, which also lets go of held requests, and admits no more.
func (l *Lab) CloseBenches() {
	l.closeAll.Do(func() {
		l.mu.Lock()
		l.closed = true
		ids := slices.Collect(maps.Keys(l.benches))
		l.mu.Unlock()
		for _, id := range ids {
			l.CloseBench(id)
		}
	})
}
