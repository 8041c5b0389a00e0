package once

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"slices"

	"gorm.io/gorm"

	"oneorder/internal/keyheader"
	"oneorder/internal/sign"
)

// Options configures a [Middleware]. Only Scope is required.
type Options struct {
	// Scope says whose request it is, such as the signed-in user's ID. Requests with the same scope can
	// get each other's replies, so it must differ between users. An empty scope is refused.
	//
	// A repeat never reaches the handler, so check who may call before the middleware, not inside it.
	Scope func(r *http.Request) string

	// Ignore names the form fields that may differ in a repeat, such as a CAPTCHA's answer. The usual
	// names of CSRF tokens are always ignored: _csrf, csrf, csrf_token and gorilla.csrf.Token.
	Ignore []string

	// MaxRequestBytes bounds a request's body, which is held in memory. The default is 1 MiB.
	MaxRequestBytes int64

	// MaxReplyBytes bounds the body and headers of a reply. A larger one is an error, and its writes
	// are rolled back. The default is 1 MiB.
	MaxReplyBytes int

	// OnError answers a request that the middleware refuses or cannot finish. The default is [WriteError].
	OnError func(w http.ResponseWriter, r *http.Request, err error)
}

// Middleware guards HTTP handlers. It is safe for concurrent use.
type Middleware struct {
	store  *Store
	opts   Options
	signer *sign.Signer
}

// NewMiddleware returns a middleware on the store. The secret that signs its form fields is kept in
// the store's table, so a form stays valid after a restart and on every instance.
func NewMiddleware(store *Store, opts Options) (*Middleware, error) {
	if opts.Scope == nil {
		return nil, errors.New("once: Options.Scope is required, or one user could get another's reply")
	} else if opts.MaxRequestBytes < 0 || opts.MaxReplyBytes < 0 {
		return nil, errors.New("once: a limit in Options is negative")
	}
	opts.MaxRequestBytes, opts.MaxReplyBytes = cmp.Or(opts.MaxRequestBytes, 1<<20), cmp.Or(opts.MaxReplyBytes, 1<<20)
	opts.Ignore = slices.Concat(opts.Ignore, []string{FieldName, "_csrf", "csrf", "csrf_token", "gorilla.csrf.Token"})
	if opts.OnError == nil {
		opts.OnError = WriteError
	}
	// The secret is stored as the result of a key of its own, so one instance makes it and all others get
	// it replayed. No Key has so short a hash, and Prune never reaches this time.
	secret, _, err := store.spend(context.Background(), []byte("secret"), []byte{}, math.MaxInt64,
		func(*gorm.DB) ([]byte, error) { return []byte(rand.Text()), nil })
	if err != nil {
		return nil, err
	}
	return &Middleware{store: store, opts: opts, signer: sign.New(string(secret.result))}, nil
}

// Wrap returns a handler that runs next once for each key, in the transaction that [Tx] returns.
// GET, HEAD, OPTIONS and TRACE pass through, with no transaction. Any other request needs a key.
//
// The reply is held back until the commit, so it cannot be streamed. A repeat gets the same status,
// headers and body, with "Idempotent-Replayed: true". Cookies go to the first reply only, and are never
// stored. A repeat must have the same method, URL and content: a form is compared by its fields and
// files, and any other body byte for byte.
//
// A status of 400 or above is a refusal. It is sent but not stored, the handler's writes are rolled
// back, and the key stays unspent. A handler must write a status or a body. One that writes nothing
// is taken to have failed, because that is how a framework's handler looks when it returns an error.
func (m *Middleware) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace:
			next.ServeHTTP(w, r)
		default:
			if err := m.serve(w, r, next); err != nil {
				m.opts.OnError(w, r, err)
			}
		}
	})
}

var errRefused = errors.New("the handler refused the request")

func (m *Middleware) serve(w http.ResponseWriter, r *http.Request, next http.Handler) error {
	request, err := m.read(w, r)
	if err != nil {
		return err
	}
	var first *recorder
	defer func() {
		// If the handler panics, a framework's recovery may write its error to the recorder, which is
		// never sent. Without a status from here, the client would then get an empty 200.
		if first != nil && !first.returned {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}()
	reply, replayed, err := m.store.do(r.Context(), request.key, request.digest, func(tx *gorm.DB) ([]byte, error) {
		first = &recorder{tx: tx, header: http.Header{}, limit: m.opts.MaxReplyBytes}
		inner := r.WithContext(context.WithValue(r.Context(), recorderKey{}, first))
		inner.Body = bodyOf(request.body)
		next.ServeHTTP(first, inner)
		return first.finish()
	})
	switch {
	case replayed:
		w.Header()[keyheader.Replayed] = []string{"true"}
		send(w, reply)
	case err == nil || err == errRefused: //nolint:errorlint // joined with a failed commit, it is no refusal
		for _, cookie := range first.cookies {
			w.Header().Add("Set-Cookie", cookie)
		}
		send(w, first.reply)
	default:
		return err
	}
	return nil
}

type recorderKey struct{}

// Tx returns the transaction of a guarded request, under the same rules as in [Do]. It returns nil if
// the request did not come through [Middleware.Wrap], or passed through it as a GET does.
func Tx(r *http.Request) *gorm.DB {
	if rec, ok := r.Context().Value(recorderKey{}).(*recorder); ok {
		return rec.tx
	}
	return nil
}

// Refuse makes the reply to a guarded request a refusal, whatever its status. Call it when you show
// a form's mistakes with a 200 or a redirect, so that the corrected form can use the same key.
func Refuse(r *http.Request) {
	if rec, ok := r.Context().Value(recorderKey{}).(*recorder); ok {
		rec.refused = true
	}
}

// WriteError answers in plain text: 400 for [ErrNoKey] or a broken body, 403 for [ErrNoScope], 413 for
// an [http.MaxBytesError], 422 for [ErrKeyReused], and 503 if the request's context has ended. Any
// other error is a 500, and goes to the default logger of log/slog.
func WriteError(w http.ResponseWriter, r *http.Request, err error) {
	status, text := http.StatusInternalServerError, "The request failed. It is safe to send it again."
	tooLarge, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case isTooLarge:
		status, text = http.StatusRequestEntityTooLarge, fmt.Sprintf("The request is larger than %d bytes.", tooLarge.Limit)
	case errors.Is(err, errBody):
		status, text = http.StatusBadRequest, "The request did not arrive whole. Send it again."
	case errors.Is(err, ErrNoKey):
		status, text = http.StatusBadRequest, fmt.Sprintf("Open the form again, or send one %s header of 1 to %d characters.", keyheader.Name, keyheader.MaxLength)
	case errors.Is(err, ErrNoScope):
		status, text = http.StatusForbidden, "The request does not say who sent it. Sign in, or allow cookies."
	case errors.Is(err, ErrKeyReused):
		status, text = http.StatusUnprocessableEntity, "This was already sent with other details. The first request stands, unchanged."
	case r.Context().Err() != nil:
		status = http.StatusServiceUnavailable
	default:
		slog.ErrorContext(r.Context(), "request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	}
	http.Error(w, text, status)
}
