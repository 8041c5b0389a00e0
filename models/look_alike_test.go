package models_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/storetest"
	"oneorder/models"
)

func TestEveryEarlierOrderIsALookAlikeBeforeAndAfterItsShopperBecomesFrequent(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s storetest.Store) {
		s.SetStock("mug", 100)
		draft := func(request int, look int64) *models.Draft {
			d := buyer{N: request, Shopper: "a"}.Draft()
			d.Ask, d.Fingerprint = true, look
			return d
		}
		var placed []models.OrderID
		for n := range 12 {
			decision := s.Decide(draft(n, int64(n)))
			require.Equal(t, models.Placed, decision.Outcome)
			if n == 7 {
				assert.Zero(t, s.Int("SELECT count(*) FROM orders WHERE frequent"))
			}
			placed = append(placed, decision.Receipt.ID)
			for look, id := range placed {
				again := s.Decide(draft(100, int64(look)))
				require.Equal(t, models.Ask, again.Outcome, "order %d of %d", look+1, n+1)
				assert.Equal(t, id, again.Receipt.ID)
			}
		}
		assert.Equal(t, len(placed), s.Int("SELECT count(*) FROM orders WHERE frequent"))
	})
}
