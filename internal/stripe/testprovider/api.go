package testprovider

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"time"
)

// API answers the calls under /v1.
func (p *Provider) API() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /v1/checkout/sessions", p.endpoint(func(t *transaction, r *http.Request) (Session, error) { return t.createSession(r.PostForm) }))
	mux.Handle("GET /v1/checkout/sessions/{id}", p.endpoint(func(t *transaction, r *http.Request) (Session, error) { return t.session(r.PathValue("id")) }))
	mux.Handle("POST /v1/checkout/sessions/{id}/expire", p.endpoint(func(t *transaction, r *http.Request) (Session, error) {
		return t.expireSession(r.PathValue("id"))
	}))
	mux.Handle("POST /v1/refunds", p.endpoint(func(t *transaction, r *http.Request) (Refund, error) { return t.createRefund(r.PostForm) }))
	mux.Handle("GET /v1/refunds/{id}", p.endpoint(func(t *transaction, r *http.Request) (Refund, error) { return t.refund(r.PathValue("id")) }))
	mux.Handle("GET /v1/refunds", p.endpoint(func(t *transaction, r *http.Request) (list[Refund], error) {
		_, refunds, err := t.refundsOf(r.Form.Get("payment_intent"))
		return refunds, err
	}))
	mux.Handle("GET /v1/disputes", p.endpoint(func(t *transaction, r *http.Request) (list[Dispute], error) {
		return t.disputesOf(r.Form.Get("payment_intent"))
	}))
	return mux
}

// list is one page, newest first. No charge here has enough refunds or disputes for a second.
type list[T any] struct {
	Object  string `json:"object"`
	Data    []T    `json:"data"`
	HasMore bool   `json:"has_more"`
}

// refusal is an error in Stripe's form.
type refusal struct {
	status  int
	Type    string `json:"type"`
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
}

func (r *refusal) Error() string { return r.Message }

const invalidRequest = "invalid_request_error"

func invalid(code, message string) error {
	return &refusal{http.StatusBadRequest, invalidRequest, code, message}
}

func missing(kind, id string) error {
	return &refusal{http.StatusNotFound, invalidRequest, "resource_missing", "There is no " + kind + " " + id + "."}
}

// storedReply is the first reply under an idempotency key. It commits together with what the call did.
type storedReply struct {
	ID      string // the key
	Request string
	Body    []byte
	At      int64

	replayed bool
}

// KeyLifetime is how long the provider remembers an idempotency key. Stripe promises no more.
const KeyLifetime = 24 * time.Hour

func (p *Provider) endpoint[T any](call func(*transaction, *http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		unreadable := r.ParseForm() // before the transaction, which a slow caller must not hold
		reply, err := p.transact(func(t *transaction) (storedReply, error) {
			if r.Header.Get("Authorization") != "Bearer "+p.opts.Key {
				return storedReply{}, &refusal{http.StatusUnauthorized, invalidRequest, "", "The API key is wrong."}
			} else if unreadable != nil {
				return storedReply{}, invalid("parameter_invalid", "The parameters cannot be read.")
			}
			return t.once(r, func() ([]byte, error) {
				object, err := call(t, r)
				if err != nil {
					return nil, err
				}
				return json.Marshal(object)
			})
		})
		if err != nil {
			refused, ok := errors.AsType[*refusal](err)
			if !ok {
				refused = &refusal{http.StatusInternalServerError, "api_error", "", err.Error()}
			}
			w.WriteHeader(refused.status)
			_ = json.NewEncoder(w).Encode(map[string]*refusal{"error": refused}) // the caller may have left
			return
		}
		if reply.replayed {
			w.Header().Set("Idempotent-Replayed", "true")
		}
		_, _ = w.Write(reply.Body) // likewise
	}
}

// once runs a POST unless its key has a reply. A call that is refused has done nothing, and stores none.
func (t *transaction) once(r *http.Request, run func() ([]byte, error)) (reply storedReply, err error) {
	key, request := r.Header.Get("Idempotency-Key"), r.URL.Path+"?"+r.PostForm.Encode()
	if r.Method != http.MethodPost || key == "" {
		reply.Body, err = run()
		return reply, err
	}
	if err := t.Limit(1).Find(&reply, "id = ? AND at > ?", key, t.now-int64(KeyLifetime.Seconds())).Error; err != nil {
		return reply, err
	} else if reply.replayed = reply.ID != ""; reply.replayed && reply.Request != request {
		return reply, &refusal{http.StatusBadRequest, "idempotency_error", "", "This key was first used with other parameters."}
	} else if reply.replayed {
		return reply, nil
	}
	reply = storedReply{ID: key, Request: request, At: t.now}
	if reply.Body, err = run(); err != nil {
		return reply, err
	}
	return reply, t.Save(&reply).Error
}

// ForgetKeys is a day passing, for the idempotency keys alone.
func (p *Provider) ForgetKeys() error { return p.db.Where("TRUE").Delete(&storedReply{}).Error }

// InProcess is a transport that hands each request straight to a handler, with no network between.
type InProcess struct{ http.Handler }

// RoundTrip runs the handler on the caller's goroutine.
func (t InProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	served, reply := r.Clone(r.Context()), httptest.NewRecorder()
	if served.Body == nil {
		served.Body = http.NoBody
	}
	t.ServeHTTP(reply, served)
	return reply.Result(), nil
}
