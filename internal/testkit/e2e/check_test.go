//go:build unix

package e2e

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCheckFindsEachKindOfBug(t *testing.T) {
	finds := func(guard guard, scenarios, failing, want, cause string) func(*testing.T) {
		return func(t *testing.T) {
			cells, r := check(t, newToyShop(t, guard).form("--scenario", scenarios, "--edit", "address=Low St")...)
			assert.Equal(t, want, cells[failing].String(), r.stderr)
			assert.Contains(t, r.stderr, cause)
			assert.Regexp(t, "failed the check: .*"+failing, r.stderr)
			assert.Equal(t, 1, r.code)
		}
	}
	var oneAtATime sync.Mutex
	var arrivals atomic.Int32
	sideBySide(t, 12, map[string]func(*testing.T){
		"no guard": finds(unguarded, "reload,burst", "burst", "50 duplicate", "nothing tells a repeat from a new order"),
		"check, then insert": finds(func(s *toyShop, _ http.ResponseWriter, _ *http.Request, id string) {
			s.Lock()
			seen := s.seen[id]
			s.Unlock()
			if !seen {
				time.Sleep(150 * time.Millisecond) // a slow save; from outside, no gate can force a race
				s.first(id)
				s.save()
			}
		}, "reload,gateway-retry", "gateway-retry", "2 duplicate", "this looks like check, then insert"),
		"a lock with no record": finds(func(s *toyShop, w http.ResponseWriter, _ *http.Request, id string) {
			if !s.first(id) {
				w.WriteHeader(http.StatusConflict)
				return
			}
			time.Sleep(150 * time.Millisecond)
			s.save()
			s.Lock()
			defer s.Unlock()
			delete(s.seen, id)
		}, "reload,gateway-retry", "reload", "2 duplicate", "a lock that is released"),
		"one lock for everyone": finds(func(s *toyShop, w http.ResponseWriter, _ *http.Request, _ string) {
			if !oneAtATime.TryLock() {
				w.WriteHeader(http.StatusConflict)
				return
			}
			defer oneAtATime.Unlock()
			time.Sleep(150 * time.Millisecond)
			s.save()
		}, "two-shoppers", "two-shoppers", "1 lost", "share a lock"),
		"a guard in a cookie": finds(func(s *toyShop, w http.ResponseWriter, r *http.Request, id string) {
			if _, err := r.Cookie("done" + id); err != nil {
				http.SetCookie(w, &http.Cookie{Name: "done" + id, Value: "1"})
				s.save()
			}
		}, "reload,lost-response", "lost-response", "2 duplicate", "rest on a cookie"),
		"a guard by content": finds(func(s *toyShop, w http.ResponseWriter, r *http.Request, id string) {
			byRequestID(s, w, r, id+r.FormValue("address"))
		}, "reload,edited-resubmit", "edited-resubmit", "2 duplicate", "known by its content"),
		"an ID for each view": finds(byRequestID, "reload,two-tabs", "two-tabs", "2 duplicate", "belongs to the view"),
		"saving after the answer": finds(func(s *toyShop, _ http.ResponseWriter, _ *http.Request, _ string) {
			time.AfterFunc(700*time.Millisecond, s.save)
		}, "reload", "reload", "2 duplicate", "after its answer; each count will wait"),
		"a rate limit in place of a guard": finds(func(s *toyShop, w http.ResponseWriter, _ *http.Request, _ string) {
			if arrivals.Add(1) == 3 { // the first resend
				w.WriteHeader(http.StatusTooManyRequests)
				return
			}
			s.save()
		}, "reload", "reload", "2 duplicate", "ordered again"),
	})
}

func TestCheckReports(t *testing.T) {
	sideBySide(t, 12, map[string]func(*testing.T){
		"a sound shop, and what is skipped": func(t *testing.T) {
			shop := newToyShop(t, func(s *toyShop, w http.ResponseWriter, r *http.Request, _ string) {
				session, _ := r.Cookie("session")
				byRequestID(s, w, r, session.Value)
			})
			cells, r := check(t, shop.form()...)
			assert.Zero(t, r.code, r.stderr)
			assert.Len(t, cells, 12)
			assert.Contains(t, r.stdout, `{"scenario":"two-shoppers","orders":2,"want":2,"verdict":"ok"}`)
			assert.Regexp(t, `burst +ok .* [234] tries`, r.stderr)
			assert.Regexp(t, `(?s)edited-resubmit +skipped +needs --edit.*skipped +needs --start.*skipped +needs --redis-listen.*8 ok, 4 skipped`, r.stderr)
		},
		"a refused resend is confusing, and passes": func(t *testing.T) {
			shop := newToyShop(t, func(s *toyShop, w http.ResponseWriter, r *http.Request, id string) {
				if s.first(id) {
					s.save()
				} else {
					http.NotFound(w, r)
				}
			})
			cells, r := check(t, shop.api("--scenario", "lost-response")...)
			assert.Equal(t, "1 confusing", cells["lost-response"].String())
			assert.Zero(t, r.code)
		},
		"an API gets a second key only by name": func(t *testing.T) {
			shop := newToyShop(t, byRequestID)
			cells, r := check(t, shop.api()...)
			assert.Zero(t, r.code, r.stderr)
			named, _ := check(t, shop.api("--scenario", "two-tabs,start-over")...)
			for _, scenario := range []string{"two-tabs", "start-over"} {
				assert.Equal(t, "0 skipped", cells[scenario].String())
				assert.Contains(t, r.stderr, "--scenario "+scenario+" plays it anyway")
				assert.Equal(t, "2 duplicate", named[scenario].String())
			}
		},
		"an order that a 308 forwards": func(t *testing.T) {
			_, r := check(t, newToyShop(t, byRequestID).forwarded("--scenario", "lost-response,gateway-retry")...)
			assert.Contains(t, r.stderr, "\n2 ok.")
		},
		"a slow shop gets a smaller burst, and does not hang": func(t *testing.T) {
			var turn sync.Mutex
			shop := newToyShop(t, func(s *toyShop, w http.ResponseWriter, r *http.Request, id string) {
				turn.Lock()
				defer turn.Unlock()
				time.Sleep(500 * time.Millisecond) // so the last of 10 copies waits longer than --timeout
				byRequestID(s, w, r, id)
			})
			_, r := check(t, shop.api("--scenario", "burst", "--timeout", "3s")...)
			assert.Regexp(t, `burst +ok .* in 1 try; only 10 copies`, r.stderr)
		},
		"a count, which may be slow, is run no more than needed": func(t *testing.T) {
			shop := newToyShop(t, byRequestID)
			_, r := check(t, shop.api("--scenario", "reload", "--count", "echo >>"+shop.file+".runs; wc -l <"+shop.file)...)
			require.Zero(t, r.code, r.stderr)
			runs, err := os.ReadFile(shop.file + ".runs")
			require.NoError(t, err)
			assert.Len(t, runs, 8, "four around the plain order, three for the scenario, and one at the end")
		},
		"a second tab may spoil the first": func(t *testing.T) {
			shop := newToyShop(t, func(s *toyShop, w http.ResponseWriter, _ *http.Request, id string) {
				s.Lock()
				defer s.Unlock()
				if id == s.secrets[len(s.secrets)-1] {
					s.save()
				} else {
					w.WriteHeader(http.StatusForbidden)
				}
			})
			cells, r := check(t, shop.form("--scenario", "two-tabs")...)
			assert.Equal(t, "1 ok", cells["two-tabs"].String(), r.stderr)
		},
		"a Redis that the shop never uses": func(t *testing.T) {
			address, _ := group.Address()
			cells, r := check(t, newToyShop(t, byRequestID).api("--redis-listen", address, "--scenario", "redis-down,redis-flushed")...)
			assert.Equal(t, "skipped", cells["redis-down"].Verdict)
			assert.Equal(t, "skipped", cells["redis-flushed"].Verdict)
			assert.Contains(t, r.stderr, "the shop never used the Redis")
		},
		"no report holds a token": func(t *testing.T) {
			shop := newToyShop(t, func(s *toyShop, w http.ResponseWriter, r *http.Request, _ string) {
				s.save()
				http.Redirect(w, r, "/shop/form?as="+r.FormValue("csrf"), http.StatusSeeOther)
			})
			path := filepath.Join(t.TempDir(), "junit.xml")
			_, r := check(t, shop.form("--junit", path, "--header", "X-Shop: letmein", "--scenario", "reload,lost-request,redis-down")...)
			junit, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Contains(t, string(junit), `tests="3" failures="1" errors="0" skipped="1"`)
			assert.Contains(t, string(junit), "curl ")
			for _, secret := range append(shop.secrets, "letmein") {
				assert.NotContains(t, r.stdout+r.stderr+string(junit), secret)
			}
		},
		"no proxy is used": func(t *testing.T) {
			proxy, shop := newToyShop(t, unguarded), newToyShop(t, byRequestID)
			_, port, _ := net.SplitHostPort(shop.Listener.Addr().String())
			// Go would bypass a proxy for localhost itself, but not for a name under it.
			r := run(t, []string{"HTTP_PROXY=" + proxy.URL, "NO_PROXY=", "no_proxy="},
				append([]string{"check"}, shop.api("--api", "shop.localhost:"+port+"/api", "--scenario", "reload")...)...)
			assert.Zero(t, r.code, r.stderr)
			assert.Contains(t, r.stdout, "1 ok.")
		},
	})
}
