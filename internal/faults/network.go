package faults

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
)

// Carry takes a request to a shop and brings back the whole reply, for Deliver. If the plan loses
// either, lost says which, and the caller decides what the browser gets instead.
func Carry(plan Plan, shop http.Handler, r *http.Request) (reply *httptest.ResponseRecorder, lost Fault) {
	reply = httptest.NewRecorder()
	if plan.Strikes(r.Context(), LoseRequest) {
		return reply, LoseRequest
	}
	shop.ServeHTTP(reply, r)
	if plan.Strikes(r.Context(), LoseResponse) {
		return reply, LoseResponse
	}
	return reply, ""
}

// Deliver sends a reply on to the browser.
func Deliver(w http.ResponseWriter, reply *httptest.ResponseRecorder) {
	maps.Copy(w.Header(), reply.Header())
	w.Header().Set("Content-Length", strconv.Itoa(reply.Body.Len()))
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // the browser may have left
}

// HangUp ends the calling request at once. net/http then closes its connection with no reply.
func HangUp() { panic(http.ErrAbortHandler) }
