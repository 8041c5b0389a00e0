package shoptest

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/checkout"
	"oneorder/internal/clock"
	"oneorder/models"
)

// Faults is a shop's clock, and the places at which a test can step in. Each takes a function that
// is called instead of the real thing, and is handed the real thing.
type Faults struct {
	clock.Wall
	OnSave    Hook[func(save func() (models.Decision, error)) (models.Decision, error)]
	OnRedis   Hook[func(cmds []redis.Cmder, send func() error) error]
	OnRequest Hook[func(w http.ResponseWriter, r *http.Request, shop http.Handler)]
	OnSleep   Hook[func(time.Duration)]

	Saves atomic.Int64 // submissions that reached the writer
	Posts atomic.Int64 // POSTs to /checkout that arrived

	gates sync.Map
}

// Hook holds a function that a test may change while requests run.
type Hook[F any] struct{ current atomic.Pointer[F] }

// Set installs the function.
func (h *Hook[F]) Set(f F) { h.current.Store(&f) }

// Clear removes it.
func (h *Hook[F]) Clear() { h.current.Store(nil) }

// Sleep is the clock's.
func (f *Faults) Sleep(ctx context.Context, d time.Duration) {
	if hook := f.OnSleep.current.Load(); hook != nil {
		(*hook)(d)
		return
	}
	f.Wall.Sleep(ctx, d)
}

func (f *Faults) redisCommands(ctx context.Context, cmds []redis.Cmder, send redis.ProcessPipelineHook) error {
	if hook := f.OnRedis.current.Load(); hook != nil {
		return (*hook)(cmds, func() error { return send(ctx, cmds) })
	}
	return send(ctx, cmds)
}

func (f *Faults) gateway(shop http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.URL.Path == "/checkout" {
			f.Posts.Add(1)
		}
		if hook := f.OnRequest.current.Load(); hook != nil {
			(*hook)(w, r, shop)
			return
		}
		shop.ServeHTTP(w, r)
	})
}

type faultyStore struct {
	checkout.Store
	faults *Faults
}

func (f *Faults) wrap(store checkout.Store) checkout.Store { return faultyStore{store, f} }

func (s faultyStore) Save(ctx context.Context, draft *models.Draft) (models.Decision, error) {
	s.faults.Saves.Add(1)
	if hook := s.faults.OnSave.current.Load(); hook != nil {
		return (*hook)(func() (models.Decision, error) { return s.Store.Save(ctx, draft) })
	}
	return s.Store.Save(ctx, draft)
}

// Gate stops the first request that passes it, until it is opened.
type Gate struct {
	taken   atomic.Bool
	reached chan struct{}
	opened  chan struct{}
	Open    func()
}

// NewGate returns a closed gate, which opens at the latest when the test ends.
func (f *Faults) NewGate() *Gate {
	g := &Gate{reached: make(chan struct{}), opened: make(chan struct{})}
	g.Open = sync.OnceFunc(func() { close(g.opened) })
	f.gates.Store(g, true)
	return g
}

func (f *Faults) openGates() {
	for gate := range f.gates.Range {
		gate.(*Gate).Open()
	}
}

// Pass is called by the request.
func (g *Gate) Pass() {
	if g.taken.CompareAndSwap(false, true) {
		close(g.reached)
		<-g.opened
	}
}

// Wait returns when a request stands at the gate.
func (g *Gate) Wait() {
	select {
	case <-g.reached:
	case <-time.After(time.Minute):
		panic("no request reached the gate")
	}
}

// HoldSave stops the next submission just before the writer.
func (f *Faults) HoldSave() *Gate {
	gate := f.NewGate()
	f.OnSave.Set(func(save func() (models.Decision, error)) (models.Decision, error) {
		gate.Pass()
		return save()
	})
	return gate
}
