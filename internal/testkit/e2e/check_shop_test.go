//go:build unix

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// toyShop is someone else's shop, with the guard that a test gives it. Its form needs all that a
// browser does: a Secure cookie with a path, a CSRF token, Origin, multipart and the button's name.
type toyShop struct {
	*httptest.Server
	file string // has a line for each order

	sync.Mutex
	seen    map[string]bool
	secrets []string // every token and cookie that it has given out
}

// guard handles an order that is valid. Its id is the form's request ID, or the API's key.
type guard func(s *toyShop, w http.ResponseWriter, r *http.Request, id string)

const toyToken = "Bearer it's-$ecret"

func newToyShop(t *testing.T, guard guard) *toyShop {
	s := &toyShop{file: filepath.Join(t.TempDir(), "orders"), seen: map[string]bool{}}
	require.NoError(t, os.WriteFile(s.file, nil, 0o600))
	mux := http.NewServeMux()
	mux.HandleFunc("GET /shop/form", func(w http.ResponseWriter, r *http.Request) {
		session, err := r.Cookie("session")
		if err != nil {
			session = &http.Cookie{Name: "session", Value: s.secret(), Path: "/shop", Secure: true}
			http.SetCookie(w, session)
		}
		fmt.Fprintf(w, `<form action=/search><input name=q></form>
			<form method=post action=order enctype=multipart/form-data><input value='%s&amp;+' type=hidden name=csrf>
			<input type="hidden" name="id" value="%s"><textarea name=address></textarea><input type=file name=photo>
			<button name=do value=order>Order</button></form><form id=away action=//pay.invalid></form>`, session.Value, s.secret())
	})
	mux.HandleFunc("POST /shop/order", func(w http.ResponseWriter, r *http.Request) {
		session, err := r.Cookie("session")
		switch {
		case err != nil || r.FormValue("csrf") != session.Value+"&+" || r.Header.Get("Origin") != s.URL || r.FormValue("do") != "order":
			http.Error(w, "forged", http.StatusForbidden)
		case !strings.HasSuffix(r.FormValue("address"), " St"):
			http.Error(w, "No such street, says "+session.Value, http.StatusUnprocessableEntity)
		default:
			guard(s, w, r, r.FormValue("id"))
		}
	})
	mux.HandleFunc("POST /api", func(w http.ResponseWriter, r *http.Request) {
		if json.NewDecoder(r.Body).Decode(new(json.RawMessage)) != nil || r.Header.Get("Authorization") != toyToken {
			http.Error(w, "who is "+r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		}
		guard(s, w, r, r.Header.Get("Idempotency-Key"))
	})
	mux.Handle("/forwarded", http.RedirectHandler("/api", http.StatusPermanentRedirect))
	mux.Handle("/slashed", http.RedirectHandler("/slashed/", http.StatusMovedPermanently))
	mux.Handle("/slashed/", http.NotFoundHandler())
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

func (s *toyShop) secret() string {
	s.Lock()
	defer s.Unlock()
	s.secrets = append(s.secrets, rand.Text()[:12])
	return s.secrets[len(s.secrets)-1]
}

func (s *toyShop) save() {
	if file, err := os.OpenFile(s.file, os.O_APPEND|os.O_WRONLY, 0); err == nil {
		fmt.Fprintln(file, "order")
		file.Close()
	}
}

// first reports whether this is the first call with an ID.
func (s *toyShop) first(id string) bool {
	s.Lock()
	defer s.Unlock()
	first := !s.seen[id]
	s.seen[id] = true
	return first
}

func unguarded(s *toyShop, _ http.ResponseWriter, _ *http.Request, _ string) { s.save() }

func byRequestID(s *toyShop, _ http.ResponseWriter, _ *http.Request, id string) {
	if s.first(id) {
		s.save()
	}
}

// form and api are the flags for a check of the shop. Later flags win, except that --set adds.
func (s *toyShop) form(flags ...string) []string {
	return append([]string{"--form", s.URL + "/shop/form", "--set", `address={{n}} O'Neil, "$HOME" St`, "--count", "grep -c . " + s.file}, flags...)
}

func (s *toyShop) forwarded(flags ...string) []string {
	return append(s.api("--api", s.URL+"/forwarded"), flags...)
}

func (s *toyShop) api(flags ...string) []string {
	return append([]string{"--api", s.URL + "/api", "--body", `{"address":"{{n}} O'Neil St"}`, "--header", "Authorization: " + toyToken, "--count", "wc -l <" + s.file}, flags...)
}

type cell struct {
	Scheme, Scenario string
	Orders, Want     int
	Verdict          string
}

func (c cell) String() string { return fmt.Sprint(c.Orders, " ", c.Verdict) }

// check returns the cells by scenario. The report in words is in stderr.
func check(t *testing.T, flags ...string) (map[string]cell, result) {
	r := run(t, nil, append([]string{"check", "--json"}, flags...)...)
	var cells []cell
	if r.code != 2 {
		require.NoError(t, json.Unmarshal([]byte(r.stdout), &cells), r.stderr)
	}
	byScenario := map[string]cell{}
	for _, c := range cells {
		byScenario[c.Scenario] = c
	}
	return byScenario, r
}

// sideBySide runs subtests a few at a time. A check mostly waits, so that may be more than t.Parallel would allow.
func sideBySide(t *testing.T, atOnce int, tests map[string]func(*testing.T)) {
	var running sync.WaitGroup
	turns := make(chan struct{}, atOnce)
	for name, test := range tests {
		running.Go(func() {
			turns <- struct{}{}
			defer func() { <-turns }()
			t.Run(name, test)
		})
	}
	running.Wait()
}
