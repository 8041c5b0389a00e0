package models_test

import (
	"cmp"
	"context"
	"fmt"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/require"

	"oneorder/internal/clock"
	"oneorder/internal/input"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

func TestMain(m *testing.M) { shoptest.Main(m) }

type store struct {
	*models.Store
	shoptest.DB
	*clock.Wall
	t    *testing.T
	opts models.Options
}

func open(t *testing.T, opts models.Options) store {
	s, err := models.Open(t.Context(), opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return store{s, shoptest.Connect(t, opts), opts.Clock.(*clock.Wall), t, opts}
}

// eachStore gives ample stock.
func eachStore(t *testing.T, test func(*testing.T, store)) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		s := open(t, backend.Database(t))
		s.Exec("UPDATE products SET stock = 1000000")
		test(t, s)
	})
}

// buyer is an order in short. What it leaves out is unlike that of any other n.
type buyer struct {
	n                                  int
	shopper, name, phone, address, sku string
}

func (b buyer) draft() *models.Draft {
	shopper := models.ShopperID(cmp.Or(b.shopper, fmt.Sprint("shopper", b.n)))
	return &models.Draft{
		Shopper: shopper, Customer: models.Customer{ID: shopper}, RequestID: fmt.Sprint("request", b.n), Digest: "digest",
		Lines: models.Lines{{SKU: cmp.Or(b.sku, "mug"), Quantity: 1}},
		Keys: models.Keys{
			NameKey: input.Fold(cmp.Or(b.name, "Somebody")), PhoneKey: cmp.Or(b.phone, fmt.Sprintf("+1555%07d;", b.n)),
			AddressKey: int64(xxhash.Sum64String(cmp.Or(b.address, fmt.Sprint("door", b.n)))),
		},
	}
}

func (s store) save(draft *models.Draft) models.Decision {
	decision, err := s.Save(context.Background(), draft)
	require.NoError(s.t, err)
	return decision
}

func (s store) place(b buyer) models.OrderID { return s.save(b.draft()).Receipt.ID }

// crowd places n orders, numbered from first, each changed by like.
func (s store) crowd(first, n int, like buyer) {
	for done := 0; done < n; done += 500 {
		shoptest.Together(min(500, n-done), func(i int) models.OrderID {
			b := like
			b.n = first + done + i
			return s.place(b)
		})
	}
}

func (s store) check() { require.NoError(s.t, s.Check(context.Background())) }
