package models_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
	"oneorder/internal/testkit/storetest"
	"oneorder/models"
	"oneorder/models/db"
)

func TestADatabaseFromANewerVersionIsRefused(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, TRUE)")
		_, err := models.Open(t.Context(), s.Options)
		assert.ErrorContains(t, err, "a newer version")
	})
}

func TestAnyFolderNameWorks(t *testing.T) {
	opts := shoptest.Embedded().Database(t)
	opts.Dir = filepath.Join(opts.Dir, "my shop #1 100% 数据")
	s, err := models.Open(t.Context(), opts)
	require.NoError(t, err)
	require.NoError(t, s.Close())
	info, err := os.Stat(filepath.Join(opts.Dir, db.FileName))
	require.NoError(t, err)
	assert.Positive(t, info.Size())
}

func TestABackupOfABusyShopIsWholeAndReusesNoPrefixOrNumber(t *testing.T) {
	live := storetest.Open(t, shoptest.Embedded().Database(t))
	live.SetStock("mug", 5000)
	live.Crowd(0, 600, buyer{})
	live.Check()
	restored := shoptest.Embedded().Database(t)
	file := filepath.Join(restored.Dir, db.FileName)
	shoptest.Together(2, func(i int) bool {
		if i == 0 {
			live.Crowd(1000, 1000, buyer{})
			return true
		}
		return assert.NoError(t, db.Backup(live.Options.Dir, file))
	})
	assert.ErrorContains(t, db.Backup(live.Options.Dir, file), "exists already")
	lost := live.Place(buyer{N: 9000})

	s := storetest.Open(t, restored)
	assert.GreaterOrEqual(t, s.Orders(), 600)
	assert.Equal(t, 5000, s.Units("mug"))
	assert.Equal(t, live.Settings.SigningKey, s.Settings.SigningKey)
	assert.NotEqual(t, live.Settings.RedisPrefix, s.Settings.RedisPrefix)
	assert.Equal(t, models.Replayed, s.Decide(buyer{N: 1}.Draft()).Outcome)

	again := s.Place(buyer{N: 9000, Phone: buyer{N: 1}.Draft().PhoneKey})
	assert.Greater(t, again, lost)
	s.Check()
	assert.NotZero(t, s.CaseOf(again), "the desk looks across the gap in the numbers")
}

func TestAnEmptiedPrefixIsDrawnAgainAndTheNumbersSkipAhead(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Place(buyer{N: 1})
		s.Exec("UPDATE settings SET redis_prefix = ''") // as docs/running.md asks after a restore
		restored, twin := storetest.Open(t, s.Options), storetest.Open(t, s.Options)
		assert.NotEqual(t, s.Settings.RedisPrefix, restored.Settings.RedisPrefix)
		assert.Equal(t, restored.Settings, twin.Settings)
		assert.Greater(t, twin.Place(buyer{N: 2}), models.OrderID(1e8))
	})
}
