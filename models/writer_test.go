package models_test

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/batch"
	"oneorder/internal/testkit/shoptest"
	"oneorder/internal/testkit/storetest"
	"oneorder/models"
)

func TestWaitingDraftsShareOneCommitAndAreDecidedAgainstEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts, gate := shoptest.Embedded().Database(t), make(chan struct{})
		var batches []int
		opts.OnBatch = func(size int) { <-gate; batches = append(batches, size) }
		s := storetest.Open(t, opts)
		s.SetStock("mug", 2)

		draft := func(b buyer, change func(*models.Draft)) *models.Draft {
			d := b.Draft()
			d.Ask = true
			change(d)
			return d
		}
		same := func(*models.Draft) {}
		rows := []struct {
			draft *models.Draft
			want  models.Outcome
			order models.OrderID
		}{
			{draft(buyer{N: 0, SKU: "lamp"}, same), models.Placed, 1}, // it keeps the writer busy
			{draft(buyer{N: 1, Shopper: "a"}, same), models.Placed, 2},
			{draft(buyer{N: 1, Shopper: "a"}, func(d *models.Draft) { d.Expired = true }), models.Replayed, 2},
			{draft(buyer{N: 1, Shopper: "a"}, func(d *models.Draft) { d.Digest = "another" }), models.Edited, 2},
			{draft(buyer{N: 2, Shopper: "a"}, func(d *models.Draft) { d.Expired = true }), models.Expired, 0},
			{draft(buyer{N: 2, Shopper: "a"}, same), models.Ask, 2},
			{draft(buyer{N: 3}, func(d *models.Draft) { d.ShownCents = new(int64(1)) }), models.Changed, 0},
			{draft(buyer{N: 4, SKU: "gone"}, same), models.Changed, 0},
			{draft(buyer{N: 2, Shopper: "a"}, func(d *models.Draft) { d.RepeatOf = 2 }), models.Placed, 3},
			{draft(buyer{N: 5, Shopper: "a"}, func(d *models.Draft) { d.RepeatOf = 2 }), models.Ask, 3},
			{draft(buyer{N: 6}, same), models.SoldOut, 0},
			{draft(buyer{N: 7, SKU: "lamp"}, same), models.Placed, 4},
		}
		gone, disconnect := context.WithCancel(t.Context())
		disconnect()
		var all sync.WaitGroup
		for _, row := range rows {
			all.Go(func() {
				decision, err := s.Save(gone, row.draft)
				assert.NoError(t, err)
				assert.Equal(t, row.want, decision.Outcome)
				assert.Equal(t, row.order, decision.Receipt.ID)
			})
			synctest.Wait()
		}
		close(gate)
		all.Wait()
		assert.Equal(t, []int{1, len(rows) - 1}, batches)
		assert.Zero(t, s.Stock("mug"))
		assert.Equal(t, []string{"lamp", "mug", "mug", "lamp"}, s.Strings("SELECT sku FROM order_lines ORDER BY order_id"))
	})
}

func TestTheWriterAloneHoldsAcrossInstances(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		instances := []store{s, storetest.Open(t, s.Options), storetest.Open(t, s.Options)}
		s.SetStock("bowl", 7)
		shoptest.Together(150, func(i int) models.Decision {
			draft := []buyer{
				{N: 1, SKU: []string{"mug", "lamp"}[i%2]}, // one ID with different products
				{N: i, Shopper: "look-alike", SKU: "tote"},
				{N: 1000 + i, SKU: "bowl"},
			}[i/50].Draft()
			draft.Ask = true
			return instances[i%3].Decide(draft)
		})
		assert.Equal(t, 1+1+7, s.Orders())
		assert.Zero(t, s.Stock("bowl"))
	})
}

func TestTheSchemaItselfRefusesASecondOrderAndNegativeStock(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Place(buyer{N: 1, Shopper: "a"})
		s.Place(buyer{N: 2, Shopper: "a"})
		_, err := s.Pool().ExecContext(t.Context(), "UPDATE orders SET request_id = 'same'")
		assert.ErrorContains(t, err, map[bool]string{true: "UNIQUE", false: "orders_request"}[s.Options.URL == ""])
		_, err = s.Pool().ExecContext(t.Context(), "UPDATE products SET stock = -1")
		assert.Error(t, err)
	})
}

func TestAFailedCommitConfirmsNothingAndLeavesNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Exec("ALTER TABLE order_lines RENAME TO away")
		decision, err := s.Save(t.Context(), buyer{N: 1}.Draft())
		require.Error(t, err)
		assert.Zero(t, decision)
		assert.Zero(t, s.Orders())
		s.Exec("ALTER TABLE away RENAME TO order_lines")
		assert.Equal(t, models.Placed, s.Decide(buyer{N: 1}.Draft()).Outcome)
	})
}

func TestARepeatWritesNothing(t *testing.T) {
	opts := shoptest.Embedded().Database(t)
	var writes atomic.Int64
	opts.OnSQL = func(statement string) {
		if strings.HasPrefix(statement, "INSERT") || strings.HasPrefix(statement, "UPDATE") {
			writes.Add(1)
		}
	}
	s := storetest.Open(t, opts)
	s.Place(buyer{N: 1})
	require.Positive(t, writes.Swap(0))
	s.Place(buyer{N: 1})
	assert.Zero(t, writes.Load())
}

func TestTheIndexRefusesARepeatThatNothingLooksForAndHarmsNoNeighbour(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		outcomes := map[models.Outcome]int{}
		for _, outcome := range shoptest.Together(60, func(i int) models.Outcome {
			draft := buyer{N: i % 20}.Draft()
			draft.LookUp = false
			return s.Decide(draft).Outcome
		}) {
			outcomes[outcome]++
		}
		assert.Equal(t, map[models.Outcome]int{models.Placed: 20, models.Spent: 40}, outcomes)
		assert.Equal(t, 1000000-20, s.Stock("mug"))
	})
}

// The clock here is synctest's, so the waits are exact and take no time.
func TestAJobIsTurnedAwayOnceItHasWaitedTenSeconds(t *testing.T) {
	for wait, want := range map[time.Duration]error{9900 * time.Millisecond: nil, 10100 * time.Millisecond: batch.ErrFull} {
		synctest.Test(t, func(t *testing.T) {
			opts := shoptest.Embedded().Database(t)
			opts.OnBatch = func(int) { time.Sleep(wait) }
			s := storetest.Open(t, opts)
			go s.Place(buyer{N: 1})
			synctest.Wait()
			_, err := s.Save(t.Context(), buyer{N: 2}.Draft())
			assert.ErrorIs(t, err, want)
			assert.Equal(t, want == nil, s.Orders() == 2)
		})
	}
}

func TestAGuestsOrderIsALookAlikeForItsAccountWithinOneBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts, gate := shoptest.Embedded().Database(t), make(chan struct{})
		opts.OnBatch = func(int) { <-gate }
		s := storetest.Open(t, opts)
		s.Exec("INSERT INTO accounts VALUES ('account', '', '', FALSE)")
		require.NoError(t, s.AdoptGuest(t.Context(), "account", "guest"))
		for n, shopper := range []string{"keeps the writer busy", "guest"} {
			go s.Place(buyer{N: n, Shopper: shopper})
			synctest.Wait()
		}
		draft := buyer{N: 2, Shopper: "account"}.Draft()
		draft.Customer.Account, draft.Ask = true, true
		time.AfterFunc(time.Second, func() { close(gate) })
		assert.Equal(t, models.Ask, s.Decide(draft).Outcome)
	})
}
