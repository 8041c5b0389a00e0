package privateshop

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"oneorder/internal/lab/throwaway"
)

const (
	maxShops       = 64 // two classrooms
	shopsPerTester = 4
	longestIdle    = 15 * time.Minute // an open page counts as use, because it polls
)

// Registry holds the private shops that are open. It is safe for concurrent use.
type Registry struct {
	factory  *throwaway.Factory
	mark     string // starts each ID
	starts   singleflight.Group
	closeAll sync.Once

	mu       sync.Mutex
	shops    map[string]*Shop // by ID
	closings []Closing
	closed   bool
}

// NewRegistry returns an empty one.
func NewRegistry(factory *throwaway.Factory) *Registry {
	return &Registry{factory: factory, mark: newMark(), shops: map[string]*Shop{}}
}

// Start makes a private shop. Whoever knows its ID can use it. A tester's fifth replaces their first.
func (r *Registry) Start(ctx context.Context, setup Setup) (*Shop, error) {
	if setup.View == "" {
		return r.start(ctx, setup)
	}
	shop, err, _ := r.starts.Do(setup.press(), func() (any, error) {
		if s := r.startedBy(setup.press()); s != nil {
			return s, nil
		}
		return r.start(context.WithoutCancel(ctx), setup) // a second click cancels the first one's request
	})
	return shop.(*Shop), err
}

// startedBy returns the shop that a press has opened, if nothing has been done in it yet.
func (r *Registry) startedBy(press string) *Shop {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.shops {
		if s.press() == press && s.untouched() {
			return s
		}
	}
	return nil
}

func (r *Registry) start(ctx context.Context, setup Setup) (s *Shop, err error) {
	s = &Shop{ID: r.newID(), Setup: setup, opened: time.Now(), switches: map[Switch]bool{}, holds: map[*Arrival]hold{}}
	s.changed = make(chan struct{})
	s.alive, s.end = context.WithCancel(context.Background())
	if s.shop, err = r.factory.Open(ctx, s.options()); err != nil {
		return nil, err
	}
	if err = s.prepare(ctx); err != nil {
		return nil, errors.Join(err, s.shop.Close())
	}
	replaced, err := r.admit(s)
	if err != nil {
		return nil, errors.Join(err, s.shop.Close())
	} else if replaced != nil {
		replaced.shut()
	}
	return s, nil
}

// admit adds a shop if there is room, and returns the one whose place it took, if any. That one is
// withdrawn in the same step, so two new shops cannot both take its place.
func (r *Registry) admit(s *Shop) (*Shop, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var theirs []*Shop
	for _, other := range r.shops {
		if other.Tester == s.Tester {
			theirs = append(theirs, other)
		}
	}
	replaced, cause := r.shops[s.Replaces], Reset
	if replaced == nil && len(theirs) >= shopsPerTester {
		replaced, cause = slices.MinFunc(theirs, func(a, b *Shop) int { return a.opened.Compare(b.opened) }), Replaced
	}
	if r.closed || replaced == nil && len(r.shops) >= maxShops {
		return nil, throwaway.ErrFull
	}
	if replaced != nil {
		r.withdraw(replaced, cause)
	}
	r.shops[s.ID] = s
	if s.Cashier != nil {
		s.users.Go(s.sendNotices)
	}
	s.idle = time.AfterFunc(longestIdle, func() { r.close(s.ID, Unused) })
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

// CloseAll deletes every private shop, and admits no more. A second call waits for the first.
func (r *Registry) CloseAll() {
	r.closeAll.Do(func() {
		r.mu.Lock()
		r.closed = true
		ids := slices.Collect(maps.Keys(r.shops))
		r.mu.Unlock()
		for _, id := range ids {
			r.close(id, Restarted)
		}
	})
}
