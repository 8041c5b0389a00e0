package inprocess

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"strconv"

	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/internal/lab"
	"oneorder/internal/lab/throwaway"
	"oneorder/internal/shopper"
)

// request is one of the player's requests, as the hooks inside the shop know it. It crosses HTTP as a
// tag in a header, and travels on from there in the context.
type request struct {
	*lab.Request
	report checkout.Report // how the checkout decided it

	steps      int      // its scheme's calls to Redis, the database and the clock
	crashed    bool     // the lab has killed it
	statements []string // its SQL that is not on the timeline yet; sqlLog guards it
}

type requestKey struct{}

const tagHeader = "Lab-Request"

// tag returns the browser with which to send r.
func (t *target) tag(r *request) *shopper.Browser {
	tag := rand.Text()
	t.requests.Store(tag, r)
	return r.Browser.Tab(tagHeader, tag)
}

// requestOf returns a blank for an untagged request, such as filling the cart. It has no faults and no timeline.
func requestOf(ctx context.Context) *request {
	if r, ok := ctx.Value(requestKey{}).(*request); ok {
		return r
	}
	return &request{Request: new(lab.Request)}
}

// ServeHTTP is the network between the player and the shop. The reply goes out only when the shop
// has done all its work, so that the player's next request never overlaps this one.
func (t *target) ServeHTTP(w http.ResponseWriter, hr *http.Request) {
	t.inFlight.Add(1)
	defer t.inFlight.Done()
	if r, ok := t.requests.Load(hr.Header.Get(tagHeader)); ok {
		hr = hr.WithContext(context.WithValue(hr.Context(), requestKey{}, r))
	}
	faults.Deliver(w, t.carry(hr))
}

func (t *target) carry(hr *http.Request) *httptest.ResponseRecorder {
	t.progress()
	r := requestOf(hr.Context())
	r.Cost.HTTP++
	t.sql.follow(r)
	defer t.sql.follow(nil)
	arrival := lab.Event{From: lab.Browser, To: lab.Shop, Text: hr.Method + " " + hr.URL.Path}
	if hr.URL.Path == "/checkout" {
		return t.carryCheckout(r, hr, arrival)
	}
	t.record(r, arrival)
	reply := httptest.NewRecorder()
	t.shop.ServeHTTP(reply, hr)
	t.record(r, lab.Event{From: lab.Shop, To: lab.Browser, Text: strconv.Itoa(reply.Code)})
	return reply
}

// carryCheckout may lose the request or its reply. No other page is broken.
func (t *target) carryCheckout(r *request, hr *http.Request, arrival lab.Event) *httptest.ResponseRecorder {
	if r.Fault == faults.LoseRequest {
		arrival.Fault, arrival.Note = true, "request-lost"
	}
	t.record(r, arrival)
	reply, lost := faults.Carry(t, t.shop, hr)
	if lost == faults.LoseRequest || t.ended.Err() != nil {
		faults.HangUp()
	}

	answer := lab.Event{From: lab.Shop, To: lab.Browser, Text: strconv.Itoa(reply.Code)}
	if r.Label == "" {
		answer.Note = "form"
	} else if r.report.Submission != nil {
		t.stopFor(throwaway.ResultError(r.report.Result))
		answer.Act, answer.Key = lab.ActAnswered, throwaway.Abbreviate(r.report.RequestID)
		answer.Outcome, answer.Order = string(r.report.Outcome), number(r.report.Receipt)
	}
	if lost == faults.LoseResponse {
		answer.Fault, answer.Note = true, "response-lost"
		t.record(r, answer)
		faults.HangUp()
	}
	t.record(r, answer)
	return reply
}
