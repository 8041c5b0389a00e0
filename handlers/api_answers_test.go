package handlers_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/batch"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

func TestTheShopGivesEveryAnswerThatItsOpenAPIDocumentLists(t *testing.T) {
	// A full queue for the catalogue needs 65,536 waiting requests, which is too many for a test.
	seen := map[answer]bool{{"listProducts", http.StatusServiceUnavailable, "overloaded"}: true}
	client := func(shop *shoptest.Shop) *apiClient {
		api := newApp(t, shop)
		api.seen = func(a answer) { seen[a] = true }
		return api
	}
	const credentials = `{"email":"shopper@example.com","password":"correct horse"}`
	order := "/orders/" + models.OrderID(1).Number()
	everyCall := func(api *apiClient, query, padding string) {
		for _, call := range [][3]string{
			{"POST", "/tokens", credentials}, {"GET", "/products"}, {"POST", "/orders", "{" + twoMugs + "}"},
			{"GET", "/orders"}, {"GET", order}, {"POST", order + "/pay"}, {"POST", order + "/cancel"},
		} {
			api.must(api.Call(t.Context(), call[0], call[1]+query, "key", []byte(call[2]+padding)))
		}
	}

	shop := shoptest.Start(t)
	enter(shop.Browser(), "/signup")
	api, stranger, foreign := client(shop), client(shop), client(shop)
	everyCall(api, "", "")
	everyCall(api, "?"+strings.Repeat("a", 4<<10), "")
	everyCall(api, "?before=x", "}")
	everyCall(api, "", strings.Repeat(" ", 65<<10))
	everyCall(stranger, "", "") // The order is not the stranger's.
	stranger.Token = "wrong"
	everyCall(stranger, "", "")
	foreign.header = http.Header{"Sec-Fetch-Site": {"cross-site"}}
	everyCall(foreign, "", "")
	everyCall(client(shoptest.Start(t, behind("192.0.2.1/32", 0.001))), "", "") // Getting the token used up its limit.
	api.get("/nothing")
	api.get("/tokens")
	api.must(api.Call(t.Context(), http.MethodDelete, order, "", nil))

	api.post("/orders", "key", `{`+twoMugs+`,"note":"changed"}`)
	api.post("/orders", "second", `{}`)
	api.post("/orders", "second", `{`+twoMugs+`,"expected_total_cents":1}`)
	api.post("/orders", "second", `{"lines":[{"sku":"gone","quantity":1}],`+details+`,"expected_total_cents":1}`)
	api.post("/orders", "second", `{"lines":[{"sku":"radio","quantity":6}],`+details+`}`)
	second := api.place("second", mug()).Number
	api.place("third", mug())
	for _, status := range []string{"shipped", "unheard-of"} {
		shop.Exec("UPDATE orders SET status = ? WHERE number = ?", status, second)
		api.post("/orders/"+second+"/cancel", "", "")
	}

	api.post("/tokens", "", `{"email":1}`)
	for range 11 {
		api.post("/tokens", "", `{"email":"nobody@example.com","password":"a wrong one"}`)
	}

	shop.OnSave.Set(func(func() (models.Decision, error)) (models.Decision, error) {
		return models.Decision{}, batch.ErrFull
	})
	api.place("third", mug())
	shop.OnSave.Clear()
	for _, table := range []string{"accounts", "products", "orders"} {
		shop.Exec("ALTER TABLE " + table + " RENAME TO away_" + table)
		defer shop.Exec("ALTER TABLE away_" + table + " RENAME TO " + table) // closing the shop stores its tallies
	}
	everyCall(client(shop), "", "")

	cards := shoptest.Embedded().StartWithCards(t)
	everyAnswerToPay(cards, client(cards.Shop))

	assert.ElementsMatch(t, loadContract(t).answers(t), slices.Collect(maps.Keys(seen)))
}

func everyAnswerToPay(s shoptest.CardShop, api *apiClient) {
	pay := func(number string) { api.post("/orders/"+number+"/pay", "", "") }
	order := func(sku string) string {
		return api.place(sku, shopper.Order{Lines: []shopper.Line{{SKU: sku, Quantity: 1}}, Details: shopper.Sample(), Payment: "card"}).Number
	}
	pay(api.place("on delivery", mug()).Number)
	paid, late, cancelled := order("lamp"), order("clock"), order("candle")
	api.post("/orders/"+cancelled+"/cancel", "", "")
	pay(cancelled)

	s.Provider.OnNext("POST", shoptest.Refuse(http.StatusBadRequest, "no"))
	pay(paid)
	s.Provider.OnNext("POST", shoptest.Down)
	pay(paid)
	pay(paid)
	s.Provider.OnNext("GET", shoptest.Refuse(http.StatusNotFound, "resource_missing"))
	pay(paid)
	s.Provider.Charge(s.Provider.Books().Sessions[0].ID)
	s.Provider.OnNext("GET", shoptest.RewriteReply(`"paid"`, `"unpaid"`))
	pay(paid)
	pay(paid)
	s.Jump(models.PayWithin)
	pay(late)
}
