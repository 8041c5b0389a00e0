package once_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"oneorder/once"
)

// eachInBubble is for tests that use synctest.Wait to know that a call is waiting.
func eachInBubble(t *testing.T, test func(*testing.T, shop), words ...string) {
	each(t, func(t *testing.T, d database) {
		synctest.Test(t, func(t *testing.T) {
			prepare := d.Prepare
			d.Prepare = false // GORM's own cache starts a goroutine that never ends, which a bubble forbids.
			s := d.shop(t)
			s.db.PrepareStmt = prepare
			var err error
			s.store, err = once.New(s.db)
			require.NoError(t, err)
			test(t, s)
		})
	}, words...)
}

// call orders its item, under that name as the ID, and then does something more.
type call struct {
	item string
	then func(*gorm.DB) error
}

func succeed(*gorm.DB) error { return nil }

var errLeft = errors.New("the call did not return")

// share lines the calls up behind one that orders "first", so that all can share its commit.
// It returns their errors, beginning with that one's.
func (s shop) share(calls ...call) []error {
	gate := make(chan struct{})
	calls = append([]call{{"first", func(*gorm.DB) error { <-gate; return nil }}}, calls...)
	errs := make([]error, len(calls))
	var all sync.WaitGroup
	for i, c := range calls {
		errs[i] = errLeft
		all.Go(func() {
			defer func() { _ = recover() }()
			_, _, errs[i] = once.Do(s.t.Context(), s.store, key(c.item), nil, placeThen(c.item, c.then))
		})
		synctest.Wait()
	}
	close(gate)
	all.Wait()
	return errs
}

func TestWaitingCallsShareACommitOfBoundedSize(t *testing.T) {
	eachInBubble(t, func(t *testing.T, s shop) {
		calls, committed := make([]call, 300), map[int]int{}
		for i := range calls {
			calls[i] = call{fmt.Sprint(i), func(*gorm.DB) error { committed[len(s.items())]++; return nil }}
		}
		require.NoError(t, errors.Join(s.share(calls...)...))
		assert.Equal(t, map[int]int{0: 255, 256: 45}, committed)
	}, "wal")
}

func TestOneCallsFailureSparesItsNeighbours(t *testing.T) {
	eachInBubble(t, func(t *testing.T, s shop) {
		var kept *gorm.DB
		errs := s.share(
			call{"error", func(*gorm.DB) error { return errSoldOut }},
			call{"panic", func(*gorm.DB) error { panic("oops") }},
			call{"exit", func(*gorm.DB) error { runtime.Goexit(); return nil }},
			call{"rollback", func(tx *gorm.DB) error { return tx.Rollback().Error }},
			call{"keeps", func(tx *gorm.DB) error { kept = tx; return nil }},
			call{"last", func(*gorm.DB) error {
				assert.Error(t, kept.Create(&order{Item: "late"}).Error)
				assert.Error(t, kept.Exec("DELETE FROM orders").Error)
				assert.Error(t, kept.Raw("DELETE FROM orders RETURNING id").Row().Scan(new(int)))
				return nil
			}},
			call{"first", func(*gorm.DB) error { return errors.New("the copy ran") }},
		)
		require.Error(t, errs[4])
		assert.Equal(t, []error{nil, errSoldOut, errLeft, errLeft, errs[4], nil, nil, nil}, errs)
		assert.Equal(t, []string{"first", "keeps", "last"}, s.items())
	}, "sqlite")
}

func TestAQueryThatIsLeftOpenSparesItsNeighbours(t *testing.T) {
	eachInBubble(t, func(t *testing.T, s shop) {
		const update = "UPDATE orders SET item = item RETURNING id"
		errs := s.share(call{"rows", func(tx *gorm.DB) error {
			rows, err := tx.Raw(update).Rows() //nolint:sqlclosecheck,rowserrcheck // that is the mistake
			assert.True(t, err == nil && rows.Next())
			return nil
		}}, call{"row", func(tx *gorm.DB) error { return tx.Raw(update).Row().Err() }}, call{"last", succeed})
		require.NoError(t, errors.Join(errs...))
		assert.Equal(t, []string{"first", "last", "row", "rows"}, s.items())
	}, "sqlite")
}

// A timeout middleware inside the guard leaves such a goroutine behind.
func TestAGoroutineThatIsLeftWritingCommitsNothing(t *testing.T) {
	eachShop(t, func(t *testing.T, s shop) {
		for range 200 {
			var left sync.WaitGroup
			_, _, err := once.Do(t.Context(), s.store, key(1), nil, func(tx *gorm.DB) (int, error) {
				writing := make(chan struct{})
				hasWritten := sync.OnceFunc(func() { close(writing) })
				for range 4 {
					left.Go(func() {
						defer hasWritten()
						for tx.Exec("INSERT INTO orders (item) VALUES ('late')").Error == nil {
							hasWritten()
						}
					})
				}
				<-writing
				return 0, errSoldOut
			})
			left.Wait()
			require.Equal(t, errSoldOut, err)
			require.Empty(t, s.items())
		}
	}, "wal")
}

func TestAWriteIsNotInterrupted(t *testing.T) {
	eachInBubble(t, func(t *testing.T, s shop) {
		errs := s.share(call{"cancelled", func(tx *gorm.DB) error {
			ctx, cancel := context.WithCancel(t.Context())
			cancel()
			assert.NoError(t, tx.WithContext(ctx).Create(&order{Item: "more"}).Error)
			return ctx.Err()
		}}, call{"last", succeed})
		assert.Equal(t, []error{nil, context.Canceled, nil}, errs)
		assert.Equal(t, []string{"first", "last"}, s.items())
	}, "sqlite")
}

func TestWhenSQLiteRollsBackByItselfNothingCommitsAlone(t *testing.T) {
	for name, after := range map[string]func(*gorm.DB) error{
		"and the function returns":   succeed,
		"and the function writes on": func(tx *gorm.DB) error { return tx.Create(&order{Item: "alone"}).Error },
	} {
		t.Run(name, func(t *testing.T) {
			eachInBubble(t, func(t *testing.T, s shop) {
				errs := s.share(call{"first", succeed}, call{"careless", func(tx *gorm.DB) error {
					assert.Error(t, tx.Exec("INSERT OR ROLLBACK INTO orders (id) VALUES (1)").Error)
					return after(tx)
				}}, call{"next", succeed})
				for _, err := range errs[:3] {
					assert.ErrorContains(t, err, "committing")
				}
				require.NoError(t, errs[3])
				assert.Equal(t, []string{"next"}, s.items())
				assert.False(t, s.order("first"))
				assert.False(t, s.order("careless"))
			}, "sqlite")
		})
	}
}

func TestADeferredForeignKeyFailsOnlyItsOwnCall(t *testing.T) {
	eachInBubble(t, func(t *testing.T, s shop) {
		s.exec(createLines)
		errs := s.share(call{"orphan", addOrphanLine}, call{"last", succeed})
		require.ErrorContains(t, errs[1], "FOREIGN KEY")
		assert.Equal(t, []string{"first", "last"}, s.items())
	}, "wal", "one connection")
}

func TestACancelledCallLeavesTheQueue(t *testing.T) {
	eachInBubble(t, func(t *testing.T, s shop) {
		errs := s.share(call{"slow", func(*gorm.DB) error {
			ctx, cancel := context.WithCancel(t.Context())
			done := make(chan error)
			go func() { _, _, err := once.Do(ctx, s.store, key(1), nil, place("cancelled")); done <- err }()
			synctest.Wait()
			cancel()
			assert.ErrorIs(t, <-done, context.Canceled)
			return nil
		}})
		require.NoError(t, errors.Join(errs...))
		assert.Equal(t, []string{"first", "slow"}, s.items())
	}, "sqlite")
}

func TestInWALModeARepeatDoesNotWaitForTheWriter(t *testing.T) {
	eachInBubble(t, func(t *testing.T, s shop) {
		s.order("mug")
		errs := s.share(call{"slow", func(*gorm.DB) error {
			together(1, func(int) { assert.True(t, s.order("mug")) })
			return nil
		}})
		require.NoError(t, errors.Join(errs...))
	}, "wal")
}
