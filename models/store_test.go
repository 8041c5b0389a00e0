package models_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

func TestADatabaseFromANewerVersionIsRefused(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		s.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, TRUE)")
		_, err := models.Open(t.Context(), s.opts)
		assert.ErrorContains(t, err, "a newer version")
	})
}

func TestAnyFolderNameWorks(t *testing.T) {
	opts := shoptest.Embedded().Database(t)
	opts.Dir = filepath.Join(opts.Dir, "my shop #1 100% 数据")
	s, err := models.Open(t.Context(), opts)
	require.NoError(t, err)
	require.NoError(t, s.Close())
	info, err := os.Stat(filepath.Join(opts.Dir, models.FileName))
	require.NoError(t, err)
	assert.Positive(t, info.Size())
}

func TestABackupOfABusyShopIsWholeAndReusesNoPrefixOrNumber(t *testing.T) {
	live := open(t, shoptest.Embedded().Database(t))
	live.SetStock("mug", 5000)
	live.crowd(0, 600, buyer{})
	live.check()
	restored := shoptest.Embedded().Database(t)
	file := filepath.Join(restored.Dir, models.FileName)
	shoptest.Together(2, func(i int) bool {
		if i == 0 {
			live.crowd(1000, 1000, buyer{})
			return true
		}
		return assert.NoError(t, models.Backup(live.opts.Dir, file))
	})
	assert.ErrorContains(t, models.Backup(live.opts.Dir, file), "exists already")
	lost := live.place(buyer{n: 9000})

	s := open(t, restored)
	assert.GreaterOrEqual(t, s.Orders(), 600)
	assert.Equal(t, 5000, s.Units("mug"))
	assert.Equal(t, live.Settings.SigningKey, s.Settings.SigningKey)
	assert.NotEqual(t, live.Settings.RedisPrefix, s.Settings.RedisPrefix)
	assert.Equal(t, models.Replayed, s.save(buyer{n: 1}.draft()).Outcome)

	again := s.place(buyer{n: 9000, phone: buyer{n: 1}.draft().PhoneKey})
	assert.Greater(t, again, lost)
	s.check()
	assert.NotZero(t, s.caseOf(again), "the desk looks across the gap in the numbers")
}

func TestAnEmptiedPrefixIsDrawnAgainAndTheNumbersSkipAhead(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		s.place(buyer{n: 1})
		s.Exec("UPDATE settings SET redis_prefix = ''") // as docs/running.md asks after a restore
		restored, twin := open(t, s.opts), open(t, s.opts)
		assert.NotEqual(t, s.Settings.RedisPrefix, restored.Settings.RedisPrefix)
		assert.Equal(t, restored.Settings, twin.Settings)
		assert.Greater(t, twin.place(buyer{n: 2}), models.OrderID(1e8))
	})
}
