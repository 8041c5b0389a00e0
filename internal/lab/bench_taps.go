package lab

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/checkout"
	"oneorder/models"
)

// This file is a private shop's side of Wiring: where its switches strike.

const (
	slowness    = 1500 * time.Millisecond
	longestHold = 50 * time.Second // the server gives up on a reply after 60
	logLength   = 200
)

func (b *Bench) wiring() Wiring {
	return Wiring{
		Scheme: b.Scheme, Base: b.Base(), Clock: &b.clock, Checker: true, Observe: b.observe,
		WrapStore: func(store checkout.Store) checkout.Store { return switchedStore{store, b} },
		Redis: func(ctx context.Context, cmds []redis.Cmder, send redis.ProcessPipelineHook) error {
			if b.on(RedisDown) {
				return errRedisDown
			}
			// A lock outlasts any hold, so that it expires when the tester jumps the clock, not while they read.
			if args := cmds[0].Args(); claims(cmds[0]) {
				args[len(args)-1] = int64(time.Minute.Seconds())
			}
			return send(ctx, cmds)
		},
	}
}

func (b *Bench) on(s Switch) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.switches[s]
}

// strikes turns a switch off, and reports whether it was on.
func (b *Bench) strikes(s Switch, arrival *Arrival) (on bool) {
	b.change(func() {
		if on = b.switches[s]; on {
			b.switches[s], arrival.Fault = false, s
		}
	})
	return on
}

type arrivalKey struct{}

// Serve takes a request whose path no longer has Base. If a switch loses the request or its reply,
// Serve writes nothing and returns the form, for the caller to answer as a gateway would.
func (b *Bench) Serve(w http.ResponseWriter, r *http.Request) (lost url.Values) {
	defer b.change(func() {}) // any request may have changed the keys or the orders
	r = r.Clone(context.WithoutCancel(r.Context()))
	r.Header.Del("Accept-Encoding")
	arrival, form := new(Arrival), url.Values(nil)
	if r.Method == http.MethodPost && r.URL.Path == "/checkout" {
		r, form = b.arrive(r, arrival)
		if form != nil && b.strikes(LoseRequest, arrival) {
			return form
		}
	}
	reply := httptest.NewRecorder()
	b.ServeHTTP(reply, r)
	if form != nil {
		b.change(func() { arrival.Outcome = cmp.Or(arrival.Outcome, models.Foreign) }) // it never reached a scheme
		if b.strikes(LoseResponse, arrival) {
			return form
		}
	}
	body := reply.Body.Bytes()
	if b.on(GuardOff) && strings.HasPrefix(r.URL.Path, "/checkout") { // this leaves an ordinary form
		body = []byte(strings.NewReplacer(` hx-post="`, ` data-off="`, " data-grey", "").Replace(string(body)))
	}
	relay(w, reply, body)
	return nil
}

// arrive logs a submission, and keeps it for Resend. It returns no form for a button that orders nothing.
func (b *Bench) arrive(r *http.Request, arrival *Arrival) (*http.Request, url.Values) {
	body, _ := io.ReadAll(r.Body)           // the main shop has limited it; what is cut short is refused
	form, _ := url.ParseQuery(string(body)) // likewise
	post := func() *http.Request {
		again := r.Clone(r.Context())
		again.Body = io.NopCloser(bytes.NewReader(body))
		return again
	}
	if !checkout.ReadPress(form).Button.Orders() {
		return post(), nil
	}
	id, _, _ := strings.Cut(form.Get("request_id"), ".")
	b.change(func() {
		b.count++
		arrival.N, arrival.RequestID, b.lastPost = b.count, abbreviate(id), post
		b.arrivals = append(b.arrivals[max(0, len(b.arrivals)+1-logLength):], arrival)
	})
	return post().WithContext(context.WithValue(r.Context(), arrivalKey{}, arrival)), form
}

func (b *Bench) observe(ctx context.Context, report checkout.Report) {
	arrival, ok := ctx.Value(arrivalKey{}).(*Arrival)
	if !ok {
		return
	}
	var product models.Product
	if catalogue, err := b.Store.Catalogue(); err == nil && len(report.Lines) > 0 {
		product, _ = catalogue.Find(report.Lines[0].SKU)
	}
	b.change(func() {
		arrival.RequestID, arrival.Product = abbreviate(report.RequestID), product
		arrival.Outcome, arrival.Layer, arrival.Order = report.Outcome, report.Layer, report.Receipt.ID
	})
}

type switchedStore struct {
	checkout.Store
	b *Bench
}

func (s switchedStore) Save(ctx context.Context, draft *models.Draft) (models.Decision, error) {
	arrival, ok := ctx.Value(arrivalKey{}).(*Arrival)
	if !ok {
		return s.Store.Save(ctx, draft)
	}
	if s.b.on(Slow) {
		s.b.clock.Sleep(ctx, slowness)
	}
	s.b.hold(HoldBefore, arrival)
	if s.b.strikes(FailSave, arrival) {
		return models.Decision{}, errSaveFails
	}
	defer s.b.hold(HoldAfter, arrival)
	return s.Store.Save(ctx, draft)
}

func (b *Bench) hold(s Switch, arrival *Arrival) {
	if !b.strikes(s, arrival) {
		return
	}
	var released chan struct{}
	b.change(func() { arrival.Held, released = true, b.released })
	select {
	case <-released:
	case <-b.closing:
	case <-time.After(longestHold):
	}
	b.change(func() { arrival.Held = false })
}
