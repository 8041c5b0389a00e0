package once_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/once"
)

func init() { slog.SetDefault(slog.New(slog.DiscardHandler)) }

func (s shop) guard(opts once.Options) *once.Middleware {
	opts.Scope = func(r *http.Request) string { return r.Header.Get("User") }
	guard, err := once.NewMiddleware(s.store, opts)
	require.NoError(s.t, err)
	return guard
}

// ordering returns a handler that orders, and then answers as the given one does.
func ordering(answer http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		must(once.Tx(r).Create(&order{Item: "mug"}).Error)
		answer(w, r)
	})
}

// echoBody answers with the request's body and with a cookie, both under the user's name.
func echoBody(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{Name: "session", Value: "secret-of-" + r.Header.Get("User")})
	w.Header().Set("Location", "/orders/"+r.Header.Get("User"))
	w.WriteHeader(http.StatusCreated)
	_, _ = io.Copy(w, r.Body)
}

// post makes a request from Ada with the key 1. The headers, as names and values, replace those.
func post(body string, headers ...string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/orders", strings.NewReader(body))
	r.Header = http.Header{"User": {"ada"}, "Idempotency-Key": {"1"}}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func serve(h http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func TestARepeatGetsTheReplyButNoCookie(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		h := s.guard(once.Options{}).Wrap(ordering(echoBody))
		const body = "a\r\n\r\nb\x00\xff"
		first, repeat := serve(h, post(body)), serve(h, post(body, "Idempotency-Key", `"1"`))
		assert.Equal(t, http.Header{"Location": {"/orders/ada"}, "Set-Cookie": {"session=secret-of-ada"}}, first.Header())
		assert.Equal(t, http.Header{"Location": {"/orders/ada"}, "Idempotent-Replayed": {"true"}}, repeat.Header())
		for _, w := range []*httptest.ResponseRecorder{first, repeat} {
			assert.Equal(t, http.StatusCreated, w.Code)
			assert.Equal(t, body, w.Body.String())
		}
		assert.Len(t, s.items(), 1)

		other := serve(h, post(body, "User", "bob"))
		assert.Equal(t, http.Header{"Location": {"/orders/bob"}, "Set-Cookie": {"session=secret-of-bob"}}, other.Header())
		assert.Len(t, s.items(), 2)
	})
}

func TestARequestIsRefusedBeforeTheHandler(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		h := s.guard(once.Options{MaxRequestBytes: 4}).Wrap(ordering(echoBody))
		require.Equal(t, http.StatusCreated, serve(h, post("mugs")).Code)
		with := func(change func(*http.Request)) *http.Request { r := post("mugs"); change(r); return r }
		for want, requests := range map[int][]*http.Request{
			http.StatusBadRequest: {
				with(func(r *http.Request) { r.Header.Del("Idempotency-Key") }),
				with(func(r *http.Request) { r.Header.Add("Idempotency-Key", "2") }),
				with(func(r *http.Request) { r.Body = io.NopCloser(iotest.ErrReader(io.ErrUnexpectedEOF)) }),
				post("", "Idempotency-Key", strings.Repeat("k", 256)),
			},
			http.StatusForbidden:             {post("mugs", "User", "")},
			http.StatusRequestEntityTooLarge: {post("lamps", "Idempotency-Key", "2")},
			http.StatusUnprocessableEntity: {
				post("lamp"),
				with(func(r *http.Request) { r.Method = http.MethodDelete }),
				with(func(r *http.Request) { r.URL.Path = "/refunds" }),
				with(func(r *http.Request) { r.URL.RawQuery = "n=2" }),
			},
		} {
			for i, r := range requests {
				assert.Equal(t, want, serve(h, r).Code, "request %d", i)
			}
		}
		assert.Len(t, s.items(), 1)

		_, err := once.NewMiddleware(s.store, once.Options{})
		assert.ErrorContains(t, err, "Scope is required")
	}, "wal")
}

func TestARefusalOrFailureIsRolledBackAndNotStored(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		s.exec(createLines)
		guard := s.guard(once.Options{MaxReplyBytes: 200})
		for name, c := range map[string]struct {
			answer http.HandlerFunc
			status int
			body   string
		}{
			"400":        {func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no", http.StatusBadRequest) }, 400, "no"},
			"503":        {func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no", http.StatusServiceUnavailable) }, 503, "no"},
			"Refuse":     {func(w http.ResponseWriter, r *http.Request) { once.Refuse(r); fmt.Fprint(w, "no") }, 200, "no"},
			"silence":    {func(http.ResponseWriter, *http.Request) {}, 500, "failed"},
			"large body": {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("x", 200)) }, 500, "failed"},
			"large header": {func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("X", strings.Repeat("x", 200))
				echoBody(w, r)
			}, 500, "failed"},
			"commit": {func(w http.ResponseWriter, r *http.Request) { must(addOrphanLine(once.Tx(r))); echoBody(w, r) }, 500, "failed"},
		} {
			w := serve(guard.Wrap(ordering(c.answer)), post(""))
			assert.Equal(t, c.status, w.Code, name)
			assert.Contains(t, w.Body.String(), c.body, name)
			assert.Empty(t, w.Header().Get("Set-Cookie")+w.Header().Get("Location"), name)
		}
		assert.Panics(t, func() {
			serve(guard.Wrap(ordering(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(0) })), post(""))
		})
		assert.Empty(t, s.items())
		assert.Equal(t, http.StatusCreated, serve(guard.Wrap(ordering(echoBody)), post("corrected")).Code)
	}, "wal", "postgres")
}

func TestOnErrorIsToldTheCause(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		guard := s.guard(once.Options{OnError: func(w http.ResponseWriter, _ *http.Request, err error) { fmt.Fprint(w, err) }})
		for cause, answer := range map[string]http.HandlerFunc{
			"wrote no status": func(http.ResponseWriter, *http.Request) {},
			"committing": func(w http.ResponseWriter, r *http.Request) { // This refusal rests on a transaction that is lost.
				once.Tx(r).Exec("INSERT OR ROLLBACK INTO orders (id) VALUES (1)")
				w.WriteHeader(http.StatusConflict)
			},
		} {
			assert.Contains(t, serve(guard.Wrap(ordering(answer)), post("")).Body.String(), cause)
		}
	}, "wal")
}

// watcher is told of the first byte that leaves.
type watcher struct {
	*httptest.ResponseRecorder
	leaving func()
}

func (w watcher) WriteHeader(status int) { w.leaving(); w.ResponseRecorder.WriteHeader(status) }

func TestNothingLeavesBeforeTheCommit(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		var committed []string
		w := watcher{httptest.NewRecorder(), func() { committed = append(committed, s.items()...) }}
		w.Header().Set("Vary", "Origin")
		w.Header().Set("Cache-Control", "public")
		s.guard(once.Options{}).Wrap(ordering(func(inner http.ResponseWriter, _ *http.Request) {
			inner.WriteHeader(http.StatusEarlyHints)
			inner.Header()["Vary"], inner.Header()["Cache-Control"] = []string{"Accept"}, []string{"private", "no-store"}
			fmt.Fprint(inner, "thanks")
			assert.NoError(t, http.NewResponseController(inner).Flush())
			assert.False(t, w.Flushed)
			assert.Zero(t, w.Body.Len())
		})).ServeHTTP(w, post(""))
		assert.Equal(t, []string{"mug"}, committed)
		assert.Equal(t, http.StatusOK, w.Code)
		assert.Equal(t, http.Header{"Vary": {"Origin", "Accept"}, "Cache-Control": {"private", "no-store"}}, w.Header())
	}, "wal", "postgres")
}

func TestAGetPassesThrough(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		h := s.guard(once.Options{}).Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, once.Tx(r) == nil) }))
		assert.Equal(t, "true", serve(h, httptest.NewRequest(http.MethodGet, "/", nil)).Body.String())
	}, "memory")
}

func urlencoded(fields url.Values, _ string) *http.Request {
	return post(fields.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

// multiparted has a new boundary each time, and its fields in any order.
func multiparted(fields url.Values, upload string) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name := range fields {
		must(form.WriteField(name, fields.Get(name)))
	}
	file, err := form.CreateFormFile("photo", "mug.png")
	must(err)
	_, err = io.WriteString(file, upload)
	must(errors.Join(err, form.Close()))
	return post(body.String(), "Content-Type", form.FormDataContentType())
}

func TestAFormIsKnownByItsFields(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		guard := s.guard(once.Options{Ignore: []string{"captcha"}})
		h := guard.Wrap(ordering(func(w http.ResponseWriter, r *http.Request) {
			_ = r.ParseMultipartForm(1 << 20) // It parses the other kind too, but calls that an error.
			fmt.Fprint(w, r.Form["address"])
		}))
		earlier := map[string]func(*http.Request){ // as a CSRF check in front of the middleware might do
			"unread": func(*http.Request) {}, "ParseForm": func(r *http.Request) { must(r.ParseForm()) }, "FormValue": func(r *http.Request) { r.FormValue("_csrf") },
		}
		for kind, encode := range map[string]func(url.Values, string) *http.Request{"urlencoded": urlencoded, "multipart": multiparted} {
			for name, read := range earlier {
				send := func(token, address, upload string) *httptest.ResponseRecorder {
					r := encode(url.Values{once.FieldName: {guard.FieldValue(key(kind + name))}, "_csrf": {token}, "captcha": {token}, "address": {address}}, upload)
					read(r)
					return serve(h, r)
				}
				assert.Equal(t, "[23 High St]", send("1", "23 High St", "a").Body.String(), kind+name)
				assert.Equal(t, "true", send("2", "23 High St", "a").Header().Get("Idempotent-Replayed"), kind+name)
				assert.Equal(t, http.StatusUnprocessableEntity, send("1", "24 High St", "a").Code, kind+name)
				assert.Equal(t, kind == "multipart", send("1", "23 High St", "b").Code == http.StatusUnprocessableEntity, kind+name)
			}
		}
		assert.Len(t, s.items(), 6)
	}, "wal")
}

// Each release of Go may know more characters than the last. U+1FAE9 is an emoji that Go 1.26 did not know.
func TestAFormsDigestDoesNotDependOnWhichCharactersGoKnows(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		serve(s.guard(once.Options{}).Wrap(ordering(echoBody)), multiparted(url.Values{"note": {"\U0001FAE9"}}, "a"))
		want := sha256.Sum256([]byte("POST /orders\n" + `"note"=["\U0001fae9"]` + "\n" + `"photo":"mug.png" 1` + "\na"))
		var stored struct{ Digest []byte }
		require.NoError(t, s.db.Raw("SELECT digest FROM "+s.Prefix+"once_keys WHERE length(digest) = 32").Scan(&stored).Error)
		assert.Equal(t, want[:], stored.Digest)
	}, "memory")
}

func TestABodyThatOnlyClaimsToBeAFormIsComparedWhole(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		h := s.guard(once.Options{}).Wrap(ordering(echoBody))
		for _, kind := range []string{"application/x-www-form-urlencoded", "multipart/form-data; boundary=x"} {
			assert.Equal(t, http.StatusCreated, serve(h, post(`a=1&{"off":"5%"}`, "Content-Type", kind, "Idempotency-Key", kind)).Code)
			assert.Equal(t, http.StatusUnprocessableEntity, serve(h, post(`a=1&{"off":"9%"}`, "Content-Type", kind, "Idempotency-Key", kind)).Code)
		}
	}, "memory")
}

func TestAFieldWorksOnlyForItsScopeAndDatabase(t *testing.T) {
	each(t, func(t *testing.T, d database) {
		s := d.shop(t)
		guard := s.guard(once.Options{})
		cart := key(`"><cart>.1`)
		assert.Regexp(t, `^<input type="hidden" name="once_key" value="[\w.-]+">$`, guard.Field(cart))
		_, err := s.store.Prune(t.Context(), time.Now().AddDate(100, 0, 0))
		require.NoError(t, err)

		restarted := s.guard(once.Options{}).Wrap(ordering(echoBody))
		status := func(value string) int {
			return serve(restarted, urlencoded(url.Values{once.FieldName: {value}}, "")).Code
		}
		for _, value := range []string{
			"", "A" + guard.FieldValue(cart), guard.FieldValue(key("")),
			guard.FieldValue(once.Key{Scope: "bob", ID: cart.ID}), d.shop(t).guard(once.Options{}).FieldValue(cart),
		} {
			assert.Equal(t, http.StatusBadRequest, status(value), value)
		}
		assert.Equal(t, http.StatusCreated, status(guard.FieldValue(cart)))
	}, "wal", "serializable")
}
