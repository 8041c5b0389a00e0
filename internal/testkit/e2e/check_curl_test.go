//go:build unix && integration

package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var printedScript = regexp.MustCompile(`(?ms)^── ([\w-]+): duplicate .*?^(\(\n.*?^\))$`)

// assertScriptsReproduce runs the commands that a report prints for each duplicate, but for the crash, which needs a person.
func assertScriptsReproduce(t *testing.T, cells map[string]cell, report, count string, env ...string) {
	sh := func(shell, script string) string {
		cmd := exec.CommandContext(t.Context(), shell, "-c", script)
		cmd.Env = append(os.Environ(), env...)
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s\n%s", script, output)
		return strings.TrimSpace(string(output))
	}
	orders := func() int {
		n, err := strconv.Atoi(sh("sh", count))
		require.NoError(t, err)
		return n
	}
	scripts := printedScript.FindAllStringSubmatch(report, -1)
	require.NotEmpty(t, scripts, report)
	for i, script := range scripts {
		assert.NotContains(t, script[2], " # ", "zsh takes no comment at its prompt")
		if scenario := script[1]; scenario != "crash-after-save" {
			before := orders()
			output := sh([]string{"sh", "bash"}[i%2], script[2])
			assert.Equal(t, cells[scenario].Orders, orders()-before, "%s\n%s", script[2], output)
		}
	}
}

func TestTheCurlCommandsOfACheckReproduceEachDuplicate(t *testing.T) {
	reproduces := func(flags func(*toyShop, ...string) []string, guard guard, duplicates int, more ...string) func(*testing.T) {
		return func(t *testing.T) {
			shop := newToyShop(t, guard)
			cells, r := check(t, flags(shop, append(more, "--edit", "address=`{{n}}` \\ Low St")...)...)
			assert.Len(t, printedScript.FindAllString(r.stderr, -1), duplicates)
			assertScriptsReproduce(t, cells, r.stderr, "wc -l <"+shop.file, "SHOP_AUTHORIZATION="+toyToken)
		}
	}
	sideBySide(t, 4, map[string]func(*testing.T){
		"form":          reproduces((*toyShop).form, unguarded, 7),
		"API":           reproduces((*toyShop).api, unguarded, 5),
		"form with IDs": reproduces((*toyShop).form, byRequestID, 2),
		"API with keys": reproduces((*toyShop).api, byRequestID, 2, "--scenario", "two-tabs,start-over"),
		"forwarded":     reproduces((*toyShop).forwarded, unguarded, 3, "--scenario", "reload,lost-response,burst"),
		"signing in, and a page that only a POST gives": func(t *testing.T) {
			shop := newToyShop(t, unguarded)
			site := httptest.NewServer(wizard(shop.save))
			defer site.Close()
			cells, r := check(t, "--form", site.URL+"/signin", "--form", site.URL+"/cart", "--form", site.URL+"/review",
				"--set", "pw=open sesame", "--count", "wc -l <"+shop.file, "--scenario", "gateway-retry,two-tabs,start-over")
			assert.Len(t, printedScript.FindAllString(r.stderr, -1), 3, r.stderr)
			assert.NotContains(t, r.stderr, "sesame")
			assertScriptsReproduce(t, cells, r.stderr, "wc -l <"+shop.file, "SHOP_PW=open sesame")
		},
		"this shop": func(t *testing.T) {
			data := t.TempDir()
			shop := serve(t, data, "--scheme", "none")
			cells, r := check(t, append(ownForms(shop.URL()), "--count", countOrders(data), "--scenario", "two-tabs,start-over,burst")...)
			assertScriptsReproduce(t, cells, r.stderr, countOrders(data))
		},
	})
}

// wizard is a shop of three steps. Its last form is a GET, to an address that is new for each view.
func wizard(save func()) http.Handler {
	var offers sync.Map
	mux := http.NewServeMux()
	mux.HandleFunc("GET /signin", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("user"); err == nil {
			http.Redirect(w, r, "/cart", http.StatusFound)
			return
		}
		fmt.Fprint(w, `<form method=post><input type=password name=pw></form>`)
	})
	mux.HandleFunc("POST /signin", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("pw") == "open sesame" {
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "1"})
		}
	})
	mux.HandleFunc("GET /cart", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `<form method=post action=review></form>`) })
	mux.HandleFunc("POST /review", func(w http.ResponseWriter, _ *http.Request) {
		offer := rand.Text()
		offers.Store(offer, true)
		fmt.Fprintf(w, `<form action="buy/%s"><input type=submit name=go></form>`, offer)
	})
	mux.HandleFunc("GET /buy/{offer}", func(_ http.ResponseWriter, r *http.Request) {
		_, offered := offers.Load(r.PathValue("offer"))
		if _, err := r.Cookie("user"); err == nil && offered && r.FormValue("go") == "Submit" {
			save()
		}
	})
	return mux
}
