package models_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
	"oneorder/internal/testkit/storetest"
	"oneorder/models"
)

func TestALinkLapsesUnlessItsGuestHasAnOrderOrMayStillPlaceOne(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		account, err := s.Accounts.SignUp(t.Context(), "a@example.com", "password")
		require.NoError(t, err)
		s.Place(buyer{Shopper: "ordered"})
		_, err = s.ChangeCart(t.Context(), "has-cart", func(c *models.Cart) { c.Lines = c.Lines.With("mug", 1) })
		require.NoError(t, err)
		for _, guest := range []models.ShopperID{"has-cart", "idle", "ordered"} {
			require.NoError(t, s.AdoptGuest(t.Context(), account.ID, guest))
		}
		after := func(d time.Duration) []string {
			s.Jump(d)
			require.NoError(t, s.Tidy(t.Context()))
			return s.Strings("SELECT guest_id FROM guest_links ORDER BY guest_id")
		}
		assert.Equal(t, []string{"has-cart", "idle", "ordered"}, after(23*time.Hour))
		assert.Equal(t, []string{"has-cart", "ordered"}, after(2*time.Hour))
		assert.Equal(t, []string{"ordered"}, after(models.CartLifetime))
	})
}

func TestAThousandLinkedGuestsCostNoMoreStatementsThanOne(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		opts := backend.Database(t)
		var statements atomic.Int64
		opts.OnSQL = func(string) { statements.Add(1) }
		s := storetest.Open(t, opts)
		account, err := s.Accounts.SignUp(t.Context(), "a@example.com", "password")
		require.NoError(t, err)
		first := s.Place(buyer{Shopper: "guest0"})
		customer := models.Customer{ID: account.ID, Account: true}

		var costs []int64
		for _, guests := range [][2]int{{0, 1}, {1, 1000}} {
			for n := guests[0]; n < guests[1]; n++ {
				s.Exec("INSERT INTO guest_links (guest_id, account_id) VALUES (?, ?)", fmt.Sprint("guest", n), account.ID)
			}
			statements.Store(0)
			draft := buyer{N: 1, Shopper: string(account.ID)}.Draft()
			draft.Customer, draft.Ask = customer, true
			assert.Equal(t, first, s.Decide(draft).Receipt.ID, "the question spans the account's guests")
			page, err := s.OrdersOf(t.Context(), customer, 0)
			require.NoError(t, err)
			assert.Len(t, page.Orders, 1)
			costs = append(costs, statements.Load())
		}
		assert.Equal(t, costs[0], costs[1])
	})
}
