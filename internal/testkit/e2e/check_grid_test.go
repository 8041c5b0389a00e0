//go:build unix && integration

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/checkout"
	"oneorder/internal/lab/external"
)

func ownForms(site string) []string {
	return []string{
		"--form", site + "/products/mug", "--form", site + "/checkout#checkout",
		"--set", "name=Sample Shopper", "--set", "phone=07700 900123", "--set", "country=GB", "--set", "address={{n}} High St",
	}
}

func countOrders(data string) string {
	return "sqlite3 -cmd '.timeout 5000' " + data + "/shop.db 'select count(*) from orders'"
}

func TestCheckAgreesWithTheGrid(t *testing.T) {
	var cells []cell
	require.NoError(t, json.Unmarshal([]byte(run(t, nil, "lab", "--json").stdout), &cells))
	grid := map[[2]string]cell{}
	for _, c := range cells {
		grid[[2]string{c.Scheme, c.Scenario}] = c
	}

	agrees := func(t *testing.T, scheme, data, address string, flags []string) {
		redis, _ := group.Address()
		cells, r := check(t, append(flags, "--edit", "address={{n}} High St, Flat 7", "--count", countOrders(data), "--redis-listen", redis,
			"--start", fmt.Sprintf("%s --no-lab --addr %s --data %s --scheme %s --redis-url redis://%s", binary, address, data, scheme, redis))...)
		require.Len(t, cells, 12, r.stderr)
		for scenario, got := range cells {
			want := grid[[2]string{scheme, scenario}]
			// From outside, a copy in a race may also come late, and then it goes as in late-lock.
			if race := scenario == "gateway-retry" || scenario == "burst"; race && want.Orders == 1 &&
				grid[[2]string{scheme, "late-lock"}].Orders > 1 && got.Verdict == "duplicate" {
				continue
			}
			// Under check-first a late copy is refused, so only some of them order. Of fifty, several do.
			if scheme == "check-first" && (scenario == "burst" && got.Orders > 1 || scenario == "gateway-retry" && got.Orders == 1) {
				continue
			}
			assert.Equal(t, want.Orders, got.Orders, "%s\n%s", scenario, r.stderr)
			assert.NotEqual(t, "skipped", got.Verdict, scenario)
		}
	}

	tests := map[string]func(*testing.T){"API": func(t *testing.T) {
		data := t.TempDir()
		shop := serve(t, data)
		token := newApp(t, shop.URL()).Token
		shop.Stop(syscall.SIGTERM)
		var all []string // An API plays those with a new key only when they are named.
		for _, scenario := range external.Scenarios() {
			all = append(all, scenario.Name)
		}
		agrees(t, checkout.Layered.Name, data, shop.Addr, []string{
			"--scenario", strings.Join(all, ","), "--api", shop.URL() + "/api/v1/orders", "--header", "Authorization: Bearer " + token, "--body",
			`{"lines":[{"sku":"mug","quantity":1}],"name":"Sample Shopper","phone":"07700 900123","country":"GB","address":"{{n}} High St"}`,
		})
	}}
	for _, scheme := range checkout.BuiltIn() {
		tests[scheme.Name] = func(t *testing.T) {
			address, _ := group.Address()
			agrees(t, scheme.Name, t.TempDir(), address, ownForms(address))
		}
	}
	sideBySide(t, 3, tests)
}
