package handlers_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/app"
	"oneorder/internal/checkout"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

// These tests take a safeguard away, to show that it does what the lab says of it.

func dropUniqueness(shop *shoptest.Shop) {
	shop.Exec("DROP INDEX orders_request")
	shop.Exec("CREATE INDEX orders_request ON orders (shopper_id, request_id)")
}

func TestUnderUniqueTheIndexAloneStopsARepeat(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		shop := backend.Start(t, func(s *app.Settings) { s.Scheme = checkout.SchemeNamed("unique") })
		b := shop.Browser()
		form := b.Fill("mug")
		b.Place(form)
		assert.Equal(t, "spent", b.Submit(form).Outcome())
		assert.Equal(t, 399, shop.Stock("mug"))

		dropUniqueness(shop)
		b.Place(form)
		assert.Equal(t, 2, shop.Orders())
	})
}

func TestUnderUniqueReplayTheIndexAloneStopsARepeat(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		shop := backend.Start(t, func(s *app.Settings) { s.Scheme = checkout.SchemeNamed("unique-replay") })
		b := shop.Browser()
		form := b.Fill("mug")
		first, repeat := b.Submit(form), b.Submit(form)
		assert.Equal(t, "replayed", repeat.Outcome())
		assert.Equal(t, first.Order(), repeat.Order())

		dropUniqueness(shop)
		b.Place(form)
		assert.Equal(t, 2, shop.Orders())
	})
}

func TestCheckFirstAndCachedResponseGetNoHelpFromTheIndex(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		for scheme, row := range map[string]struct {
			told   string
			forget func(*shoptest.Shop)
		}{
			"check-first":     {"spent", func(shop *shoptest.Shop) { shop.Exec("DELETE FROM plain_requests") }},
			"cached-response": {"replayed", func(shop *shoptest.Shop) { shop.DropKeys("reply:*") }},
		} {
			shop := backend.Start(t, func(s *app.Settings) { s.Scheme = checkout.SchemeNamed(scheme) })
			b := shop.Browser()
			form := b.Fill("mug")
			b.Place(form)
			assert.Equal(t, row.told, b.Submit(form).Outcome(), scheme)
			assert.Equal(t, 1, shop.Orders(), scheme)

			row.forget(shop)
			b.Place(form)
			assert.Equal(t, 2, shop.Orders(), scheme)
		}
	})
}

// withoutLookUp is a store whose writer no longer looks for the request ID.
type withoutLookUp struct{ checkout.Store }

func (s withoutLookUp) Save(ctx context.Context, draft *models.Draft) (models.Decision, error) {
	draft.LookUp = false
	return s.Store.Save(ctx, draft)
}

func TestUnderLayeredTheLookUpDecidesAndTheIndexStandsBehindIt(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		for _, row := range []struct {
			lookUp, index bool
			orders        int
			layer         string
		}{{true, true, 1, "layer=index"}, {true, false, 1, "layer=index"}, {false, true, 1, "layer=look-up"}, {false, false, 2, "layer=writer"}} {
			shop := backend.Start(t, func(s *app.Settings) {
				if !row.lookUp {
					s.WrapStore = func(store checkout.Store) checkout.Store { return withoutLookUp{store} }
				}
			})
			if !row.index {
				dropUniqueness(shop)
			}
			api := newApp(t, shop)
			first := api.place("key", mug())
			api.post("/orders/"+first.Number+"/cancel", "", "") // or the question would stop the repeat
			shop.DropKeys("*")

			repeat := api.place("key", mug())
			assert.Equal(t, http.StatusCreated, repeat.Status, row)
			assert.Equal(t, row.orders == 1, repeat.Body == first.Body, row)
			assert.Equal(t, row.orders, shop.Orders(), row)
			assert.Contains(t, shop.Log(), row.layer, row)
		}
	})
}
