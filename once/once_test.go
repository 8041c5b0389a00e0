package once_test

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"oneorder/once"
)

var errSoldOut = errors.New("sold out")

func TestARepeatGetsTheStoredResult(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		for _, repeat := range []bool{false, true} {
			o, replayed, err := once.Do(t.Context(), s.store, key(1), map[string]int{"mug": 1, "lamp": 2}, place("mug"))
			require.NoError(t, err)
			assert.Equal(t, order{1, "mug"}, o)
			assert.Equal(t, repeat, replayed)
		}
		o, replayed, err := once.Do(t.Context(), s.store, key(1), map[string]int{"mug": 2, "lamp": 2}, place("mug"))
		require.ErrorIs(t, err, once.ErrKeyReused)
		assert.Zero(t, o)
		assert.False(t, replayed)
		assert.Equal(t, []string{"mug"}, s.items())
		assert.True(t, s.db.Migrator().HasTable(s.Prefix+"once_keys"))
	})
}

func TestCopiesAtOnceRunOnce(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		const keys, copies = 30, 10
		var runs, firsts atomic.Int32
		together(keys*copies, func(i int) {
			item := fmt.Sprint(i / copies)
			o, replayed, err := once.Do(t.Context(), s.store, key(item), item, placeThen(item, func(*gorm.DB) error { runs.Add(1); return nil }))
			assert.NoError(t, err)
			assert.Equal(t, item, o.Item)
			if !replayed {
				firsts.Add(1)
			}
		})
		assert.EqualValues(t, keys, runs.Load())
		assert.EqualValues(t, keys, firsts.Load())
		assert.Len(t, s.items(), keys)
	})
}

func TestAnyBytesMakeAKeyOfTheirOwn(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		long := strings.Repeat("k", 1<<20)
		keys := [][2]string{
			{"ab", "c"}, {"a", "bc"}, {"b", "c"}, {"a\x00", "b"}, {"a", "\x00b"}, {"a", "\x00c"}, {"a", "\xff"}, {"a", "\xfe"},
			{"a", "BC"}, {"a", long + "1"}, {"a", long + "2"}, {"a", "'; --"}, {"once", "secret"},
		}
		for _, repeat := range []bool{false, true} {
			for i, k := range keys {
				o, replayed, err := once.Do(t.Context(), s.store, once.Key{Scope: k[0], ID: k[1]}, nil, place("mug"))
				require.NoError(t, err)
				assert.Equal(t, i+1, o.ID)
				assert.Equal(t, repeat, replayed)
			}
		}
	}, "wal", "serializable")
}

func TestACallThatCannotBeGuardedIsNotRun(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		refusal := func(ctx context.Context, k once.Key, payload any) error {
			_, _, err := once.Do(ctx, s.store, k, payload, func(*gorm.DB) (int, error) { t.Error("it ran"); return 0, nil })
			return err
		}
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		s.order("spent")
		assert.ErrorIs(t, refusal(cancelled, key(1), nil), context.Canceled)
		assert.ErrorIs(t, refusal(cancelled, key("spent"), nil), context.Canceled)
		assert.ErrorIs(t, refusal(t.Context(), once.Key{ID: "1"}, nil), once.ErrNoScope)
		assert.ErrorIs(t, refusal(t.Context(), once.Key{Scope: "ada"}, nil), once.ErrNoKey)
		for _, payload := range []any{make(chan int), math.NaN(), struct{ item string }{"mug"}, &struct{ item string }{"mug"}} {
			assert.ErrorContains(t, refusal(t.Context(), key(1), payload), "payload")
		}
		for i, payload := range []any{struct{}{}, (*order)(nil), map[string]int{}, []byte{0xff}, time.Now()} {
			_, _, err := once.Do(t.Context(), s.store, key(i), payload, place("mug"))
			assert.NoError(t, err)
		}
	}, "wal", "serializable")
}

func TestAFailureSpendsNothing(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		do := func(ctx context.Context, then func(*gorm.DB) error) error {
			o, _, err := once.Do(ctx, s.store, key("mug"), "another payload", placeThen("undone", then))
			assert.Zero(t, o)
			return err
		}
		assert.Equal(t, errSoldOut, do(t.Context(), func(*gorm.DB) error { return errSoldOut }))
		assert.PanicsWithValue(t, "oops", func() { _ = do(t.Context(), func(*gorm.DB) error { panic("oops") }) })
		together(1, func(int) {
			_ = do(t.Context(), func(*gorm.DB) error { runtime.Goexit(); return nil })
			t.Error("Do returned")
		})
		ctx, cancel := context.WithCancel(t.Context())
		assert.ErrorIs(t, do(ctx, func(*gorm.DB) error { cancel(); return nil }), context.Canceled)
		for _, end := range []func(*gorm.DB) *gorm.DB{(*gorm.DB).Commit, (*gorm.DB).Rollback} {
			assert.ErrorContains(t, do(t.Context(), func(tx *gorm.DB) error { end(tx); return nil }), "must not commit")
		}
		assert.False(t, s.order("mug"))
		assert.Equal(t, []string{"mug"}, s.items())
	})
}

func TestTheFirstCallSeesWhatARepeatSees(t *testing.T) {
	type lossy struct {
		hidden int
		Number any
		Text   string
	}
	eachShop(t, func(t *testing.T, s shop) {
		for range 2 {
			result, _, err := once.Do(t.Context(), s.store, key(1), nil, func(*gorm.DB) (lossy, error) { return lossy{1, 2, "\x00\xff"}, nil })
			require.NoError(t, err)
			assert.Equal(t, lossy{0, 2.0, "\x00\ufffd"}, result)
		}
		_, _, err := once.Do(t.Context(), s.store, key(1), nil, func(*gorm.DB) (int, error) { return 1, nil })
		require.ErrorContains(t, err, "reading the stored result")

		_, _, err = once.Do(t.Context(), s.store, key(2), nil, func(tx *gorm.DB) (float64, error) { return math.NaN(), tx.Create(&order{}).Error })
		require.ErrorContains(t, err, "storing the result")
		_, _, err = once.Do(t.Context(), s.store, key(2), nil, func(tx *gorm.DB) (fmt.Stringer, error) { return time.Second, tx.Create(&order{}).Error })
		require.ErrorContains(t, err, "storing the result")
		assert.Empty(t, s.items())
	}, "wal", "serializable")
}

func TestANestedCallIsRefused(t *testing.T) {
	var deep func(int, func())
	deep = func(frames int, fn func()) {
		if frames == 0 {
			fn()
		} else {
			deep(frames-1, fn)
		}
	}
	eachShop(t, func(t *testing.T, s shop) {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		_, _, err := once.Do(ctx, s.store, key("outer"), nil, placeThen("outer", func(*gorm.DB) error {
			for id, frames := range map[string]int{"outer": 0, "inner": 200} {
				deep(frames, func() {
					_, _, err := once.Do(ctx, s.store, key(id), nil, place("inner"))
					assert.ErrorIs(t, err, once.ErrNested)
				})
			}
			_, err := s.store.Prune(ctx, time.Now())
			assert.ErrorIs(t, err, once.ErrNested)
			return nil
		}))
		require.NoError(t, err)
		assert.Equal(t, []string{"outer"}, s.items())
	})
}

func TestTheFunctionMayUseSavepointsButNotKeepItsTransaction(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		var kept *gorm.DB
		_, _, err := once.Do(t.Context(), s.store, key(1), nil, placeThen("a", func(tx *gorm.DB) error {
			kept = tx
			assert.Equal(t, errSoldOut, tx.Transaction(func(tx *gorm.DB) error { return cmp.Or(tx.Create(&order{Item: "b"}).Error, errSoldOut) }))
			return tx.Transaction(func(tx *gorm.DB) error { return tx.Create(&order{Item: "c"}).Error })
		}))
		require.NoError(t, err)
		require.ErrorIs(t, kept.Create(&order{Item: "late"}).Error, sql.ErrTxDone)
		assert.Equal(t, []string{"a", "c"}, s.items())
	})
}

func TestASwallowedErrorKeepsKeyAndWritesTogether(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		_, _, err := once.Do(t.Context(), s.store, key("mug"), nil, placeThen("mug", func(tx *gorm.DB) error {
			assert.Error(t, tx.Create(&order{ID: 1}).Error)
			return nil
		}))
		assert.Equal(t, s.postgres(), err != nil, "only PostgreSQL gives up a transaction after any error")
		assert.Equal(t, err == nil, s.order("mug"))
		assert.Equal(t, []string{"mug"}, s.items())
	})
}

const createLines = "CREATE TABLE lines (order_id BIGINT REFERENCES orders (id) DEFERRABLE INITIALLY DEFERRED)"

func addOrphanLine(tx *gorm.DB) error { return tx.Exec("INSERT INTO lines VALUES (999)").Error }

func TestAFailedCommitSpendsNothing(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		s.exec(createLines)
		o, _, err := once.Do(t.Context(), s.store, key("mug"), nil, placeThen("undone", addOrphanLine))
		require.ErrorContains(t, err, "committing")
		assert.Zero(t, o)
		assert.False(t, s.order("mug"))
		assert.Equal(t, []string{"mug"}, s.items())
	}, "wal", "one connection", "postgres")
}

func TestPruneForgetsOnlyOlderKeys(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		s.order("old")
		table := s.Prefix + "once_keys"
		s.exec("UPDATE "+table+" SET created_ms = created_ms - 7200000",
			`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000) INSERT INTO `+table+
				` SELECT CAST(CAST(i AS TEXT) AS BYTEA), digest, result, created_ms FROM n, `+table)
		s.order("new")
		deleted, err := s.store.Prune(t.Context(), time.Now().Add(-time.Hour))
		require.NoError(t, err)
		assert.EqualValues(t, 2001, deleted)
		assert.False(t, s.order("old"))
		assert.True(t, s.order("new"))
	}, "memory", "one connection", "postgres")
}

func TestNewRefusesATransaction(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		err := s.db.Transaction(func(tx *gorm.DB) error { _, err := once.New(tx); return err })
		assert.ErrorContains(t, err, "not a transaction")
	}, "wal")
}
