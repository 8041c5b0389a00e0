package privateshop

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"

	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/internal/lab/throwaway"
	"oneorder/models"
)

const logLength = 200

// Serve is the network between the tester and the shop. The request's path no longer has Base. If a
// switch loses the request or its reply, Serve writes nothing and returns the form that was sent.
func (s *Shop) Serve(w http.ResponseWriter, r *http.Request) (lostForm url.Values) {
	defer s.changed()
	r = r.Clone(context.WithoutCancel(r.Context())) // Resend uses it after the browser has gone
	r.Header.Del("Accept-Encoding")                 // GuardOff edits the reply as text
	var form url.Values
	if r.Method == http.MethodPost && r.URL.Path == "/checkout" {
		r, form = s.logArrival(r)
	}
	reply, lost := faults.Carry(plan{s}, s.shop, r)
	if arrival := arrivalOf(r.Context()); arrival != nil && lost != faults.LoseRequest {
		// A form that has no outcome by now was refused before any scheme saw it.
		s.change(func() { arrival.Outcome = cmp.Or(arrival.Outcome, models.Foreign) })
	}
	if lost != "" {
		return form
	}
	if s.isOn(GuardOff) && strings.HasPrefix(r.URL.Path, "/checkout") {
		plainForm := strings.NewReplacer(` hx-post="`, ` data-off="`, " data-grey", "")
		reply.Body = bytes.NewBufferString(plainForm.Replace(reply.Body.String()))
	}
	faults.Deliver(w, reply)
	return nil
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
	arrival := &Arrival{RequestID: throwaway.Abbreviate(id)}
	s.change(func() {
		s.count++
		arrival.N, s.lastPost = s.count, post
		s.arrivals = append(s.arrivals[max(0, len(s.arrivals)+1-logLength):], arrival)
	})
	return post().WithContext(context.WithValue(r.Context(), arrivalKey{}, arrival)), form
}
