//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/servers"
)

func TestCheckSaysWhyItCannotRun(t *testing.T) {
	type flags = func(s *toyShop) []string
	stops := func(guard guard, flags flags, cause string) func(*testing.T) {
		return func(t *testing.T) {
			shop := newToyShop(t, guard)
			_, r := check(t, flags(shop)...)
			assert.Equal(t, 2, r.code)
			assert.Regexp(t, `(?m)^oneorder: .*`+cause, r.stderr)
			for _, secret := range append(shop.secrets, "ecret", "wrongword") {
				assert.NotContains(t, r.stderr, secret)
			}
		}
	}
	form := func(more ...string) flags { return func(s *toyShop) []string { return s.form(more...) } }
	api := func(more ...string) flags { return func(s *toyShop) []string { return s.api(more...) } }
	only := func(all ...string) flags { return func(*toyShop) []string { return all } }
	counting := func(command string) flags {
		return func(s *toyShop) []string { return s.form("--count", strings.ReplaceAll(command, "FILE", s.file)) }
	}
	after := func(orders int32, then guard) guard {
		var arrivals atomic.Int32
		return func(s *toyShop, w http.ResponseWriter, r *http.Request, id string) {
			if arrivals.Add(1) <= orders {
				s.save()
			} else {
				then(s, w, r, id)
			}
		}
	}
	answer := func(status int) guard {
		return func(_ *toyShop, w http.ResponseWriter, _ *http.Request, _ string) {
			w.Header().Set("Retry-After", "60")
			w.WriteHeader(status)
		}
	}
	var dropped atomic.Bool
	dropOnce := func(*toyShop, http.ResponseWriter, *http.Request, string) { // a client that resent by itself would not notice
		if !dropped.Swap(true) {
			panic(http.ErrAbortHandler)
		}
	}
	closed, _ := group.Address()

	sideBySide(t, 12, map[string]func(*testing.T){
		"unknown flag":     stops(unguarded, form("--cuont", "x"), "unknown flag"),
		"no count":         stops(unguarded, only("--form", closed), "missing flags: --count"),
		"form and API":     stops(unguarded, form("--api", closed), "either --form"),
		"unknown scenario": stops(unguarded, form("--scenario", "late-lock"), "choose from reload"),
		"bad JSON":         stops(unguarded, api("--body", "{"), "--body is not JSON"),
		"a file for JSON":  stops(unguarded, api("--body", "@order.json"), "cat FILE"),
		"bad JUnit path":   stops(unguarded, form("--junit", "no/such/folder"), "--junit"),
		"not loopback":     stops(unguarded, only("--form", "shop.invalid", "--count", "echo 0"), "not a loopback address"),
		"action elsewhere": stops(unguarded, func(s *toyShop) []string { return s.form("--form", s.URL+"/shop/form#away") }, "pay.invalid. is not a loopback"),
		"no such form":     stops(unguarded, func(s *toyShop) []string { return s.form("--form", s.URL+"/shop/form#x") }, `no form with id "x"`),
		"no such field":    stops(unguarded, form("--set", "street=x"), `no form has a field "street".*address`),
		"no such edit":     stops(unguarded, api("--edit", "street=x"), `no top-level field "street"`),
		"an idle edit":     stops(unguarded, form("--edit", "do=order"), "--edit changes nothing"),
		"an invalid edit":  stops(unguarded, form("--edit", "address=nowhere", "--scenario", "edited-resubmit"), `value of --edit.*422: No such street, says \*\*\*`),

		"dead port":                           stops(unguarded, api("--api", closed), "connection refused"),
		"dead port, and a count that asks it": stops(unguarded, api("--api", closed, "--count", "exit 7"), "nothing listens on.*start the shop"),
		"refused": stops(unguarded, func(s *toyShop) []string {
			return []string{"--api", s.URL + "/api", "--body", "{}", "--header", "Authorization: wrongword", "--count", "echo 0"}
		}, "refused a plain order: POST /api answered 401: who is"),
		"shop hangs": stops(func(_ *toyShop, _ http.ResponseWriter, r *http.Request, _ string) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		}, api("--timeout", "2s"), "the shop hangs"),
		"a slash too few": stops(unguarded, func(s *toyShop) []string { return s.api("--api", s.URL+"/slashed") }, "by a slash.*301 → 404 /slashed/"),
		"saved, then an error": stops(func(s *toyShop, w http.ResponseWriter, r *http.Request, _ string) {
			s.save()
			http.Redirect(w, r, "/nowhere", http.StatusSeeOther)
		}, form(), "saved a plain order, but.*303 → 404 /nowhere"),
		"resend dropped": stops(after(2, dropOnce), api("--scenario", "reload"), "reload: POST /api got no answer"),
		"sold out":       stops(after(1, answer(http.StatusConflict)), form("--scenario", "lost-response"), "stopped taking plain orders"),
		"sold out, race": stops(after(1, answer(http.StatusConflict)), form("--scenario", "two-shoppers"), "stopped taking plain orders"),
		"limited resend": stops(after(2, answer(http.StatusTooManyRequests)), form(), "rate limit"),
		"limited race":   stops(after(2, answer(http.StatusTooManyRequests)), form("--scenario", "burst"), "rate limit"),

		"count is words":  stops(unguarded, counting("echo many"), "one whole number.*many"),
		"count fails":     stops(unguarded, counting("echo no table >&2; exit 3"), "exit status 3.*no table"),
		"count hangs":     stops(unguarded, form("--count", "sleep 60", "--timeout", "1s"), "--count command hangs"),
		"count stays":     stops(unguarded, counting("echo 7"), "count stayed at 7"),
		"count falls":     stops(unguarded, counting("echo $((9 - $(wc -l <FILE)))"), "count fell from 9 to 8"),
		"count of lines":  stops(unguarded, counting("cat FILE FILE | wc -l"), "rose by 2 after 1 sent"),
		"count is noisy":  stops(unguarded, counting("echo >>FILE; wc -l <FILE"), "while check sent no order"),
		"port taken":      stops(unguarded, form("--start", "sleep 60"), "already in use"),
		"start fails":     stops(unguarded, api("--api", closed, "--start", "echo no database; exit 4"), "exit status 4.*no database"),
		"start is silent": stops(unguarded, api("--api", closed, "--start", "sleep 60", "--timeout", "200ms"), "did not answer on"),
	})
}

func TestCheckShowsWhatLedToAnError(t *testing.T) {
	sideBySide(t, 2, map[string]func(*testing.T){
		"a step that is refused under status 200": func(t *testing.T) {
			mux := http.NewServeMux()
			mux.Handle("/checkout", http.RedirectHandler("/login", http.StatusFound))
			mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprintf(w, `<p class=error>%s is wrong</p><form method=post><input name=user required><input type=password name=pw required></form>`, r.FormValue("pw"))
			})
			site := httptest.NewServer(mux)
			defer site.Close()
			_, r := check(t, "--form", site.URL+"/login", "--form", site.URL+"/checkout", "--set", "pw=abcd", "--set", "address=x", "--count", "echo 0")
			assert.Contains(t, r.stderr, `
  GET /login answered 200
    The form there has user, pw. It requires user, which no --set fills in
  POST /login answered 200: *** is wrong
  GET /checkout answered 302 → 200 /login
`)
		},
		"the output of a shop that has died": func(t *testing.T) {
			address, _ := group.Address()
			_, r := check(t, "--api", address, "--body", "{}", "--count", "touch counted; until [ -e dead ]; do sleep 0.05; done; echo 0", "--start",
				binary+" --addr "+address+" & until [ -e counted ]; do sleep 0.05; done; kill -9 $!; wait; echo out of memory >&2; touch dead")
			assert.Regexp(t, "The shop last printed: .*out of memory", r.stderr)
		},
	})
}

func TestCheckLeavesNoProcess(t *testing.T) {
	tests := map[string]func(*testing.T){}
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
		tests[signal.String()] = func(t *testing.T) {
			dir := t.TempDir()
			address, _ := group.Address()
			// Each sleep is a grandchild that ignores SIGTERM. One is also a daemon, where check can know of that.
			grandchild := `sh -c 'trap "" TERM; sleep 60 & echo $! >>pids; wait' & `
			start, want := grandchild+binary+" --addr "+address+" & echo $! >>pids; wait", 3
			if runtime.GOOS == "linux" && signal != syscall.SIGKILL {
				start, want = "(setsid "+grandchild+"); "+start, 4
			}
			cmd := exec.Command(binary, "check", "--form", address, "--start", start, "--count", grandchild+"wait", "--timeout", "1m")
			cmd.Dir = dir
			require.NoError(t, cmd.Start())
			var pids []string
			assert.NoError(t, servers.Await(func() error {
				text, _ := os.ReadFile(filepath.Join(dir, "pids"))
				if pids = strings.Fields(string(text)); len(pids) < want {
					return os.ErrNotExist
				}
				return nil
			}))
			require.NoError(t, cmd.Process.Signal(signal))
			_ = cmd.Wait()
			if signal != syscall.SIGKILL {
				assert.Equal(t, 2, cmd.ProcessState.ExitCode())
			}
			for _, pid := range pids {
				assert.Eventually(t, func() bool { return hasEnded(pid) }, 10*time.Second, 10*time.Millisecond)
			}
		}
	}
	sideBySide(t, 4, tests)
}

// hasEnded is also true of a process that nobody has waited for yet.
func hasEnded(pid string) bool {
	number, _ := strconv.Atoi(pid)
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	return syscall.Kill(number, 0) != nil || strings.Contains(string(stat), ") Z ")
}
