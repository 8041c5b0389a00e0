// Package storetest is for tests of the packages under models, which need orders but no HTTP.
package storetest

import (
	"cmp"
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"oneorder/internal/clock"
	"oneorder/internal/orders"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
	"oneorder/models/accounts"
	"oneorder/models/desk"
)

// Store is an open store, with an operator's own connection to its database.
type Store struct {
	*models.Store
	SQL
	*clock.Wall
	Steps    orders.Orders
	Desk     *desk.Desk
	Accounts *accounts.Accounts
	Options  models.Options

	t *testing.T
}

// SQL is embedded under this name because the store has a DB of its own.
type SQL = shoptest.DB

// Open opens a store until the test ends.
func Open(t *testing.T, opts models.Options) Store {
	s, err := models.Open(t.Context(), opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return Store{s, shoptest.Connect(t, opts), opts.Clock.(*clock.Wall), orders.Orders{Store: s}, desk.New(s), accounts.New(s), opts, t}
}

// Each runs a test on each backend, with ample stock.
func Each(t *testing.T, test func(*testing.T, Store)) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		s := Open(t, backend.Database(t))
		s.Exec("UPDATE products SET stock = 1000000")
		test(t, s)
	})
}

// Buyer is an order in short. What it leaves out is unlike that of any other N, except the name, which
// is the same for all. So buyers are suspects if they are given one shopper, phone or address.
type Buyer struct {
	N                                  int
	Shopper, Name, Phone, Address, SKU string
}

// Draft returns the order.
func (b Buyer) Draft() *models.Draft {
	shopper := models.ShopperID(cmp.Or(b.Shopper, fmt.Sprint("shopper", b.N)))
	return &models.Draft{
		Shopper: shopper, Customer: models.Customer{ID: shopper}, RequestID: fmt.Sprint("request", b.N), LookUp: true, Digest: "digest",
		Lines:    models.Lines{{SKU: cmp.Or(b.SKU, "mug"), Quantity: 1}},
		Name:     cmp.Or(b.Name, "Somebody"),
		Address:  cmp.Or(b.Address, fmt.Sprint(b.N, " Long Road")),
		PhoneKey: cmp.Or(b.Phone, fmt.Sprintf("+1555%07d;", b.N)),
	}
}

// Decide saves a draft.
func (s Store) Decide(draft *models.Draft) models.Decision {
	decision, err := s.Save(context.Background(), draft)
	require.NoError(s.t, err)
	return decision
}

// Place saves a buyer's order.
func (s Store) Place(b Buyer) models.OrderID { return s.Decide(b.Draft()).Receipt.ID }

// Crowd places n orders like the given one, numbered from first.
func (s Store) Crowd(first, n int, like Buyer) {
	for done := 0; done < n; done += 500 {
		shoptest.Together(min(500, n-done), func(i int) models.OrderID {
			b := like
			b.N = first + done + i
			return s.Place(b)
		})
	}
}

// Check runs the desk's checker once.
func (s Store) Check() { require.NoError(s.t, s.Desk.Check(context.Background())) }

// CaseOf returns an order's open case, or zero.
func (s Store) CaseOf(id models.OrderID) int {
	return s.Int("SELECT coalesce(max(id), 0) FROM cases JOIN case_orders ON case_id = id WHERE verdict = '' AND order_id = ?", id)
}
