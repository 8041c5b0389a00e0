package shoptest

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"oneorder/internal/cache"
	"oneorder/internal/checkout"
	"oneorder/internal/clock"
	"oneorder/internal/faults"
	"oneorder/models"
)

// Faults is a shop's clock, and the places at which a test can step in. Each takes a function that
// is called instead of the real thing, and is handed the real thing.
type Faults struct {
	clock.Wall
	OnSave    Hook[func(save func() (models.Decision, error)) (models.Decision, error)]
	OnRedis   Hook[func(cmds []*cache.Command, send func() error) error]
	OnRequest Hook[func(w http.ResponseWriter, r *http.Request, shop http.Handler)]
	OnSleep   Hook[func(time.Duration)]

	Saves atomic.Int64 // submissions that reached the writer
	Posts atomic.Int64 // POSTs to /checkout that arrived

	test context.Context // ends before the test's cleanup, which waits for requests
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

func (f *Faults) redisCommands(ctx context.Context, cmds []*cache.Command, send cache.Send) error {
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

func (f *Faults) wrap(store checkout.Store) checkout.Store {
	return faults.HookSaves(store, func(_ context.Context, save faults.Save) (models.Decision, error) {
		f.Saves.Add(1)
		if hook := f.OnSave.current.Load(); hook != nil {
			return (*hook)(save)
		}
		return save()
	})
}

// Gate is a faults.Gate that a test can wait at.
type Gate struct{ *faults.Gate }

// NewGate returns a closed gate, which opens at the latest when the test ends.
func (f *Faults) NewGate() *Gate { return &Gate{faults.NewGate(f.test)} }

// NewGate is for a test whose shop is a process of its own.
func NewGate(t testing.TB) *Gate { return &Gate{faults.NewGate(t.Context())} }

// Wait returns when a request stands at the gate.
func (g *Gate) Wait() {
	select {
	case <-g.Reached():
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
