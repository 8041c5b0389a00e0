package db_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"oneorder/internal/testkit/shoptest"
	"oneorder/internal/testkit/storetest"
	"oneorder/models/db"
)

func TestMain(m *testing.M) { shoptest.Main(m) }

func TestEveryCommitWaitsForTheDisk(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s storetest.Store) {
		settings := map[string]string{"PRAGMA synchronous": "2", "PRAGMA fullfsync": "1"}
		if s.Options.URL != "" {
			settings = map[string]string{"SHOW synchronous_commit": "on", "SHOW lock_timeout": "5s"}
		}
		require.NoError(t, s.DB.Write(t.Context(), "testing", func(tx *gorm.DB) error {
			for query, want := range settings {
				var got string
				assert.NoError(t, tx.Raw(query).Row().Scan(&got))
				assert.Equal(t, want, got, query)
			}
			return nil
		}))
	})
}

func TestAnErrorOrAPanicRollsBackAndFreesTheLock(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s storetest.Store) {
		sellOut, refused := db.Bulk{SQL: "UPDATE products SET stock = 0"}, errors.New("refused")
		err := s.DB.Write(t.Context(), "selling out", func(tx *gorm.DB) error { return errors.Join(db.Run(tx, sellOut), refused) })
		assert.ErrorIs(t, err, refused)
		assert.ErrorContains(t, err, "selling out: ")
		for range 3 { // more often than there are connections
			assert.Panics(t, func() {
				_ = s.DB.Batch(t.Context(), "testing", []db.Bulk{sellOut}, func() []db.Bulk { panic("a bug") })
			})
			assert.Error(t, s.DB.Batch(t.Context(), "testing", nil, func() []db.Bulk { return []db.Bulk{sellOut, {SQL: "nonsense"}} }))
		}
		assert.NotZero(t, s.Place(storetest.Buyer{}))
	})
}
