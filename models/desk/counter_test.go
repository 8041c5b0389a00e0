package desk_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/storetest"
	"oneorder/models/desk"
)

func repeatOf(id int) desk.Purchase {
	return desk.Purchase{ID: desk.PurchaseID(id), Facts: desk.Repeated, Cents: 100, StoppedBy: desk.TallyReceipt}
}

func TestAFloodOfRepeatsIsStoredOnceAndKnownRepeatsWriteNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s storetest.Store) {
		const orders = 3000
		flood := func() {
			for i := range 5 * orders {
				s.Desk.Count(repeatOf(1 + i%orders))
			}
		}
		flood()
		require.NoError(t, s.Desk.StoreTallies(t.Context()))

		s.Exec("ALTER TABLE tallies RENAME TO away") // any write would fail now
		flood()
		require.NoError(t, s.Desk.StoreTallies(t.Context()))
		s.Desk.Count(repeatOf(orders + 1))
		require.Error(t, s.Desk.StoreTallies(t.Context()))
		s.Exec("ALTER TABLE away RENAME TO tallies")
		require.NoError(t, s.Desk.StoreTallies(t.Context()))

		overview, err := desk.New(s.Store).Overview(t.Context(), time.UTC)
		require.NoError(t, err)
		assert.EqualValues(t, orders+1, overview.Stopped, "the note that failed was kept")
		assert.EqualValues(t, 100*(orders+1), overview.SavedCents)
	})
}

func TestTheNotesInMemoryAreBounded(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s storetest.Store) {
		s.Desk.Count(repeatOf(1))
		assert.False(t, s.Desk.TalliesDue())
		for i := range 120_000 {
			s.Desk.Count(repeatOf(1 + i))
		}
		assert.True(t, s.Desk.TalliesDue())
		overview, err := s.Desk.Overview(t.Context(), time.UTC)
		require.NoError(t, err)
		assert.EqualValues(t, 100_000, overview.Stopped)
	})
}
