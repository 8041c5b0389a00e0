package batch

import (
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
)

func TestWaitingItemsShareABatchAndTheBacklogIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var batches [][]int
		gate := make(chan struct{})
		q := NewQueue(3, 2, func(items []int) {
			<-gate
			batches = append(batches, items)
		})
		var callers sync.WaitGroup
		for i := range 7 {
			callers.Go(func() { assert.NoError(t, q.Do(i)) })
			synctest.Wait()
		}
		assert.ErrorIs(t, q.Do(7), ErrFull)

		close(gate)
		callers.Wait()
		assert.NoError(t, q.Do(8))
		assert.Equal(t, [][]int{{0}, {1, 2, 3}, {4, 5, 6}, {8}}, batches)
	})
}

func TestAPanicFailsEveryCallerOfItsBatchAndNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		q := NewQueue(2, 2, func(items []int) {
			<-gate
			if items[0] < 2 {
				panic("a bug")
			}
		})
		errs := make([]error, 5) // The batches are {0}, {1, 2} and {3, 4}.
		for i := range errs {
			go func() { errs[i] = q.Do(i) }()
			synctest.Wait()
		}
		close(gate)
		synctest.Wait()

		for _, err := range errs[:3] {
			assert.ErrorIs(t, err, ErrPanic)
			assert.ErrorContains(t, err, "a bug")
			assert.ErrorContains(t, err, "batch_test.go", "the stack names the place")
		}
		assert.Equal(t, []error{nil, nil}, errs[3:])
		assert.NoError(t, q.Do(5))
	})
}
