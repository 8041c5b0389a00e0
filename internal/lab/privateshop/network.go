package privateshop

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"time"

	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/internal/lab/throwaway"
	"oneorder/models"
)

// Serve is the network between the tester and the shop. The request's path no longer has Base. If a
// switch leaves the request with no reply, Serve writes nothing and returns the form that was sent.
func (s *Shop) Serve(w http.ResponseWriter, r *http.Request) (lostForm url.Values) {
	if r.Method == http.MethodPost && r.URL.Path == FillPath {
		s.FillCart(w, r)
		http.Redirect(w, r, s.Base()+FilledCheckout, http.StatusSeeOther)
		return nil
	}
	r = r.Clone(context.WithoutCancel(r.Context())) // Resend uses it after the browser has gone
	r.Header.Del("Accept-Encoding")                 // the reply is edited as text
	var form url.Values
	if r.Method == http.MethodPost && r.URL.Path == "/checkout" {
		r, form = s.logArrival(r)
	}
	done := s.noticesFollow(r)
	reply, lost := s.carry(r)
	if lost == "" {
		done(reply.Header())
	}
	if arrival := arrivalOf(r.Context()); arrival != nil {
		s.change(func() {
			arrival.Stage = Ended
			if lost != faults.LoseRequest && lost != faults.Crash && arrival.Mistake == "" {
				// A form that has no outcome by now was refused before any scheme saw it.
				arrival.Outcome = cmp.Or(arrival.Outcome, models.Foreign)
			}
		})
	}
	if lost != "" {
		return form
	}
	if r.Method == http.MethodGet && r.URL.Path == "/checkout" && r.URL.Query().Has("filled") {
		reply.Body = typeSample(reply.Body)
	}
	if s.isOn(GuardOff) && strings.HasPrefix(r.URL.Path, "/checkout") {
		plainForm := strings.NewReplacer(` hx-post="`, ` data-off="`, " data-grey", "")
		reply.Body = bytes.NewBufferString(plainForm.Replace(reply.Body.String()))
	}
	faults.Deliver(w, reply)
	return nil
}

// carry also survives a crash, which ends the request with a panic.
func (s *Shop) carry(r *http.Request) (reply *httptest.ResponseRecorder, lost faults.Fault) {
	defer func() {
		if reason := recover(); reason == http.ErrAbortHandler { //nolint:errorlint // a panic's value is not wrapped
			lost = faults.Crash
		} else if reason != nil {
			panic(reason)
		}
	}()
	return faults.Carry(plan{s}, s.shop, r)
}

type arrivalKey struct{}

// arrivalOf returns nil unless the request is a submission of an order.
func arrivalOf(ctx context.Context) *Arrival {
	arrival, _ := ctx.Value(arrivalKey{}).(*Arrival)
	return arrival
}

// logArrival adds a submission to the log, and keeps it for Resend. That uses up the body, so it
// returns a copy of the request to serve. A button that orders nothing is not logged.
func (s *Shop) logArrival(r *http.Request) (*http.Request, url.Values) {
	// The main shop has limited the body's size, and the private shop refuses a form that is cut short or broken.
	body, _ := io.ReadAll(r.Body)
	form, _ := url.ParseQuery(string(body))
	post := func() *http.Request {
		again := r.Clone(r.Context())
		again.Body = io.NopCloser(bytes.NewReader(body))
		return again
	}
	if !checkout.ReadPress(form).Button.Orders() {
		return post(), form
	}
	id, _, _ := strings.Cut(form.Get("request_id"), ".")
	arrival := &Arrival{
		At: time.Now(), Other: r.Context().Value(otherBrowserKey{}) != nil, Stage: Running,
		RequestID: fmt.Sprintf("%.12s", throwaway.Abbreviate(id)), Address: fmt.Sprintf("%.200s", form.Get("address")),
	}
	s.change(func() {
		s.count++
		arrival.N, s.arrivals = s.count, appendToLog(s.arrivals, arrival)
		if !arrival.Other {
			s.lastPost = post
		}
	})
	return post().WithContext(context.WithValue(r.Context(), arrivalKey{}, arrival)), form
}
