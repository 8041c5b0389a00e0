package privateshop

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/internal/lab/throwaway"
	"oneorder/internal/samplecases"
)

const (
	maxShops       = 64 // two classrooms
	shopsPerTester = 4
	longestIdle    = 15 * time.Minute // an open page counts as use, because it polls
)

// ErrNotFound means that a private shop has been closed, or never was.
var ErrNotFound = errors.New("no such private shop")

// Registry holds the private shops that are open. It is safe for concurrent use.
type Registry struct {
	factory  *throwaway.Factory
	closeAll sync.Once

	mu     sync.Mutex
	shops  map[string]*Shop // by ID
	closed bool
}

// NewRegistry returns an empty one.
func NewRegistry(factory *throwaway.Factory) *Registry {
	return &Registry{factory: factory, shops: map[string]*Shop{}}
}

// Open makes a private shop. Whoever knows its ID can use it. A tester's fifth replaces their first.
func (r *Registry) Open(ctx context.Context, tester string, scheme *checkout.Scheme) (s *Shop, err error) {
	s = &Shop{
		ID: strings.ToLower(rand.Text()), Scheme: scheme, tester: tester, opened: time.Now(),
		switches: map[Switch]bool{}, held: map[*faults.Gate]bool{},
	}
	s.alive, s.end = context.WithCancel(context.Background())
	if s.shop, err = r.factory.Open(ctx, s.options()); err != nil {
		return nil, err
	}
	samples := samplecases.Shop{Orders: s.shop.Orders, Desk: s.shop.Desk}
	if s.lastExample, err = samples.Make(ctx); err != nil {
		return nil, errors.Join(err, s.shop.Close())
	}
	replaced, err := r.admit(s)
	if err != nil {
		return nil, errors.Join(err, s.shop.Close())
	} else if replaced != nil {
		r.Close(replaced.ID)
	}
	return s, nil
}

// admit adds a shop if there is room, and returns the one that must close to make that room, if any.
func (r *Registry) admit(s *Shop) (replaced *Shop, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var theirs []*Shop
	for _, other := range r.shops {
		if other.tester == s.tester {
			theirs = append(theirs, other)
		}
	}
	if len(theirs) >= shopsPerTester {
		replaced = slices.MinFunc(theirs, func(a, b *Shop) int { return a.opened.Compare(b.opened) })
	}
	if r.closed || replaced == nil && len(r.shops) >= maxShops {
		return nil, throwaway.ErrFull
	}
	r.shops[s.ID] = s
	s.idle = time.AfterFunc(longestIdle, func() { r.Close(s.ID) })
	return replaced, nil
}

// Use keeps a private shop open while use runs.
func (r *Registry) Use(id string, use func(*Shop) error) error {
	r.mu.Lock()
	s := r.shops[id]
	if s == nil {
		r.mu.Unlock()
		return ErrNotFound
	}
	s.idle.Reset(longestIdle)
	s.users.Add(1)
	r.mu.Unlock()
	defer s.users.Done()
	return use(s)
}

// Close deletes a private shop, if it is open. It releases the shop's held requests and waits for
// them, so a call from inside Use would never return.
func (r *Registry) Close(id string) {
	r.mu.Lock()
	s, open := r.shops[id]
	delete(r.shops, id)
	r.mu.Unlock()
	if open {
		s.idle.Stop()
		s.end()
		s.users.Wait()
		_ = s.shop.Close() // at worst its folder stays until the next start, and its keys until they expire
	}
}

// CloseAll deletes every private shop, and admits no more. A second call waits for the first.
func (r *Registry) CloseAll() {
	r.closeAll.Do(func() {
		r.mu.Lock()
		r.closed = true
		ids := slices.Collect(maps.Keys(r.shops))
		r.mu.Unlock()
		for _, id := range ids {
			r.Close(id)
		}
	})
}
