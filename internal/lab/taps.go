package lab

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/checkout"
	"oneorder/models"
)

// This file is the player's side of Wiring: where it records a request, holds it, or breaks it.

func (p *player) wiring() Wiring {
	return Wiring{
		Scheme: p.run.Scheme, Clock: p, Redis: p.tapRedis, OnSQL: p.tapSQL,
		WrapStore: func(store checkout.Store) checkout.Store { return tappedStore{store, p} },
		Observe:   func(ctx context.Context, report checkout.Report) { requestOf(ctx).report = report },
	}
}

type requestKey struct{}

func requestOf(ctx context.Context) *request {
	if r, ok := ctx.Value(requestKey{}).(*request); ok {
		return r
	}
	return &request{send: send{quiet: true}} // filling the cart, or the agent at work
}

// ServeHTTP is the network between the scripted shopper and the shop.
func (p *player) ServeHTTP(w http.ResponseWriter, hr *http.Request) {
	p.inFlight.Add(1)
	defer p.inFlight.Done()
	if r, ok := p.byTag.Load(hr.Header.Get(tagHeader)); ok {
		hr = hr.WithContext(context.WithValue(hr.Context(), requestKey{}, r))
	}
	reply := httptest.NewRecorder() // nothing goes out until this request has stopped moving
	p.carry(reply, hr)
	relay(w, reply, reply.Body.Bytes())
}

func (p *player) carry(reply *httptest.ResponseRecorder, hr *http.Request) {
	r := requestOf(hr.Context())
	r.cost.HTTP++
	p.moves(r)
	defer p.moves(nil)
	if hr.URL.Path != "/checkout" {
		p.Shop.ServeHTTP(reply, hr)
		return
	}

	arrival := Event{From: Browser, To: Shopfront, Text: hr.Method + " /checkout"}
	if r.fault == LoseRequest {
		arrival.Fault, arrival.Note = true, "request-lost"
		p.record(r, arrival)
		panic(http.ErrAbortHandler) // net/http's way to drop the connection
	}
	p.record(r, arrival)
	p.Shop.ServeHTTP(reply, hr)

	answer := Event{From: Shopfront, To: Browser, Text: strconv.Itoa(reply.Code), Outcome: r.report.Outcome, Order: r.report.Receipt.ID}
	if r.as == "" {
		answer.Note = "form"
	} else if r.fault == LoseResponse {
		answer.Fault, answer.Note = true, "response-lost"
	}
	if p.record(r, answer); answer.Fault {
		panic(http.ErrAbortHandler)
	}
}

func relay(w http.ResponseWriter, reply *httptest.ResponseRecorder, body []byte) {
	maps.Copy(w.Header(), reply.Header())
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(reply.Code)
	_, _ = w.Write(body) // the client may have left
}

func (p *player) holdAt(r *request, here point, note string) {
	if r.hold != 0 && r.hold <= here {
		r.hold = 0
		p.record(r, Event{From: Shopfront, To: Shopfront, Note: note, Fault: true})
		p.park(r)
		p.moves(r)
	}
}

func (p *player) tapRedis(ctx context.Context, cmds []redis.Cmder, send redis.ProcessPipelineHook) error {
	r := requestOf(ctx)
	if claims(cmds[0]) {
		p.holdAt(r, beforeLock, "held-before-lock")
	}
	r.cost.RedisTrips, r.cost.RedisCommands = r.cost.RedisTrips+1, r.cost.RedisCommands+len(cmds)
	err := errRedisDown
	if !p.redisDown.Load() {
		err = send(ctx, cmds)
	}
	for _, cmd := range cmds {
		event := Event{From: Shopfront, To: Redis, Fault: err != nil}
		if event.Text, event.Reply = p.keys.describe(cmd); err != nil {
			event.Reply = err.Error()
		}
		p.record(r, event)
	}
	return err
}

type tappedStore struct {
	checkout.Store
	p *player
}

func (s tappedStore) Save(ctx context.Context, draft *models.Draft) (models.Decision, error) {
	r := requestOf(ctx)
	s.p.holdAt(r, beforeSave, "held-before-save")
	event := Event{From: Shopfront, To: Database, Note: "save"}
	if r.fault == FailSave {
		event.Fault, event.Reply = true, errSaveFails.Error()
		s.p.record(r, event)
		return models.Decision{}, errSaveFails
	}
	decision, err := s.Store.Save(ctx, draft)
	event.Outcome, event.Order = decision.Outcome, decision.Receipt.ID
	s.p.record(r, event)
	if r.fault == crash { // nothing of this request runs after its commit
		s.p.record(r, Event{From: Shopfront, To: Shopfront, Note: "crash", Fault: true})
		panic(http.ErrAbortHandler)
	}
	return decision, err
}

func (s tappedStore) Receipt(ctx context.Context, shopper models.ShopperID, requestID string) (models.Receipt, error) {
	receipt, err := s.Store.Receipt(ctx, shopper, requestID)
	if r := requestOf(ctx); r.as != "" {
		event := Event{From: Shopfront, To: Database, Note: "look-up", Reply: "(0 rows)"}
		if receipt.ID != 0 {
			event.Reply = receipt.ID.Number()
		}
		s.p.record(r, event)
	}
	return receipt, err
}

// Now is the run's clock, which stands still unless the player moves it.
func (p *player) Now() time.Time { return time.Unix(0, p.now.Load()) }

// Sleep parks the request.
func (p *player) Sleep(ctx context.Context, d time.Duration) {
	r := requestOf(ctx)
	r.asleep = d
	p.record(r, Event{From: Shopfront, To: Shopfront, Note: "waits"})
	p.park(r)
	p.moves(r)
}
