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
