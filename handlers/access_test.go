package handlers_test

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
)

// The routes are read from the route tables, so a new one is tested as soon as it is there.
func TestEveryRouteAgainstGuestShopperAndStaff(t *testing.T) {
	table, err := os.ReadFile("routes.go")
	require.NoError(t, err)
	labTable, err := os.ReadFile("labpages/routes.go")
	require.NoError(t, err)
	routes := regexp.MustCompile(`(?i)(get|post)\("(/[^"]*)"`).FindAllStringSubmatch(string(table)+string(labTable), -1)
	require.Greater(t, len(routes), 35)

	shop := shoptest.Start(t, shoptest.WithLab(t))
	numbers := copies(shop, 2)
	account := shop.Browser()
	enter(account, "/signup")
	roles := []struct {
		name string
		shoptest.Browser
	}{{"guest", shop.Browser()}, {"shopper", account}, {"staff", shop.Staff("agent@example.com")}}

	shop.Exec("INSERT INTO stray_charges VALUES ('cs_lost', 'stripe', FALSE, 'pi_lost', 500, 'usd', 1, '')")
	fill := strings.NewReplacer(":session", "cs_lost", ":number", numbers[0], ":id", "1", ":sku", "mug", ":scheme", "none", ":scenario", "reload", "*", "shop.css")
	for _, role := range roles {
		for _, route := range routes {
			path, name := fill.Replace(route[2]), role.name+" "+route[1]+" "+route[2]
			if path == "/signout" {
				continue
			}
			var page *shopper.Page
			if strings.EqualFold(route[1], "get") {
				page = role.Get(path)
			} else {
				page = role.Post(path, "shown", numbers[0], "shown", numbers[1], "keep", numbers[0], "confirm", "1", "other", numbers[1], "reason", "any")
			}
			assert.Less(t, page.Status, 500, name)
			desk := strings.HasPrefix(path, "/desk")
			switch {
			case desk && role.name == "staff":
				assert.NotContains(t, []int{401, 403, 404}, page.Status, name)
				assert.NotContains(t, page.Path, "/signin", name)
				continue
			case desk && role.name == "guest":
				assert.True(t, strings.HasPrefix(page.Path, "/signin"), name)
			case desk:
				assert.Equal(t, http.StatusForbidden, page.Status, name)
			case strings.HasPrefix(path, "/api/v1/orders"):
				assert.Equal(t, http.StatusUnauthorized, page.Status, name, "a cookie is not a token")
			case strings.HasPrefix(route[2], "/orders/"):
				assert.Equal(t, http.StatusNotFound, page.Status, name)
			}
			assert.NotContains(t, page.Words(".details, .compare, .queue"), "Sample Shopper", name)
			assert.Zero(t, page.Find(".desk-bar").Length(), name)
		}
		if role.name != "staff" {
			assert.Equal(t, []string{"placed", "placed"}, shop.Statuses())
			assert.Zero(t, shop.Int("SELECT count(*) FROM order_events"))
		}
	}
}
