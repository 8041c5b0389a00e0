//go:build unix && integration

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/lab/external"
	"oneorder/internal/testkit/servers"
)

// peer is a shop in the table of docs/check.md. In its flags, ADDR, PORT and REDIS stand for free addresses.
type peer struct {
	name  string
	exit  int
	flags []string
}

func buildPeers(t *testing.T) []peer {
	root, err := servers.Root()
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	for _, command := range [][]string{
		{"go", "build", "-C", filepath.Join(root, "internal/testkit/benchmark"), "-o", dir, "./fibershop"},
		{"go", "build", "-o", dir, "oneorder/once/example/before", "oneorder/once/example/after"},
		{"npm", "install", "--prefix", dir + "/express", "--engine-strict", "--no-package-lock", "--no-audit", "--ignore-scripts", "--prefer-offline"},
	} {
		output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	api := func(start string, more ...string) []string {
		return append(more, "--api", "ADDR/orders", "--body", `{"address":"{{n}} High St"}`, "--header", "Authorization: Bearer sample",
			"--count", "wc -l <orders", "--start", "touch orders; "+start, "--redis-listen", "REDIS")
	}
	form := func(start, count string, more ...string) []string {
		return append(more, "--form", "ADDR", "--set", "address={{n}} High St", "--count", count, "--start", start)
	}
	return []peer{
		{"Fiber", 1, api(dir+"/fibershop --addr ADDR --redis-url redis://REDIS --orders orders", "--key-header", "X-Idempotency-Key")},
		{"Express", 1, api("node " + dir + "/express/shop.js PORT redis://REDIS orders")},
		// Debian installs Django for its own Python, which need not be the first on the PATH.
		{"Django", 1, form("/usr/bin/python3 "+dir+"/django/shop.py ADDR shop.db", "sqlite3 shop.db 'select count(*) from shop_order'",
			"--set", "product=Mug", "--set", "terms=yes")},
		{"Example, before", 1, form(dir+"/before -addr ADDR", "curl -s --noproxy '*' ADDR/count")},
		{"Example, with `once`", 0, form(dir+"/after -addr ADDR", "curl -s --noproxy '*' ADDR/count")},
	}
}

func TestCheckOnOtherPeoplesShops(t *testing.T) {
	peers := buildPeers(t)
	var mu sync.Mutex
	columns, tests := map[string]map[string]cell{}, map[string]func(*testing.T){}
	for _, p := range peers {
		tests[p.name] = func(t *testing.T) {
			address, port := group.Address()
			redis, _ := group.Address()
			flags := []string{"--edit", "address={{n}} Low St"}
			for _, flag := range p.flags {
				flags = append(flags, strings.NewReplacer("ADDR", address, "PORT", port, "REDIS", redis).Replace(flag))
			}
			cells, r := check(t, flags...)
			assert.Equal(t, p.exit, r.code, r.stderr)
			mu.Lock()
			defer mu.Unlock()
			columns[p.name] = cells
		}
	}
	sideBySide(t, 3, tests)

	heads := []string{"Scenario", "Wanted"}
	for _, p := range peers {
		heads = append(heads, p.name)
	}
	rows := []string{tableRow(heads), "|" + strings.Repeat("---|", len(heads)) + "\n"}
	for _, scenario := range external.Scenarios() {
		cells := []string{"`" + scenario.Name + "`", fmt.Sprint(scenario.Want)}
		for _, p := range peers {
			cells = append(cells, tableCell(columns[p.name][scenario.Name]))
		}
		rows = append(rows, tableRow(cells))
	}
	table := strings.Join(rows, "")
	fmt.Print(table)

	manual, err := os.ReadFile("../../../docs/check.md")
	require.NoError(t, err)
	published := regexp.MustCompile(`(?m)^\| Scenario \| Wanted \|.*\n(\|.*\n)+`).Find(manual)
	assert.Equal(t, withoutChance(string(published)), withoutChance(table))
}

func tableRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func tableCell(c cell) string {
	switch c.Verdict {
	case "skipped":
		return "skipped"
	case "duplicate", "lost":
		return "**" + c.String() + "**"
	}
	return c.String()
}

// withoutChance leaves out whether a copy in a race met the first while that was still being saved.
func withoutChance(table string) string {
	return regexp.MustCompile("(?m)^. `(gateway-retry|burst)`.*").ReplaceAllStringFunc(table, func(row string) string {
		return strings.ReplaceAll(row, "confusing", "ok")
	})
}
