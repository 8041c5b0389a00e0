package handlers_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/cache"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

var errBroken = errors.New("broken on purpose")

func assertReplay(t *testing.T, number string, page *shopper.Page) {
	t.Helper()
	assert.Equal(t, "/orders/"+number, page.Path)
	assert.Equal(t, http.StatusSeeOther, page.Redirect.StatusCode)
	assert.Contains(t, page.Words(".notice"), "already placed")
	assert.Contains(t, page.Words(".notice"), "not placed again")
}

func TestTheFormsIDIsStoredAndThenDeletedBeforeTheSave(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		require.Len(t, shop.Keys("id:*"), 1)
		assert.InDelta(t, time.Hour, shoptest.Redis(shop).TTL(t.Context(), shop.Keys("id:*")[0]).Val(), float64(time.Minute))

		gate := shop.HoldSave()
		reply := b.Start(form)
		gate.Wait()
		assert.Empty(t, shop.Keys("id:*"))
		assert.Len(t, shop.Keys("lock:*"), 1)

		gate.Open()
		assert.Equal(t, "placed", reply().Outcome())
		assert.Empty(t, shop.Keys("lock:*"))
		assert.Len(t, shop.Keys("receipt:*"), 1)
		assert.Equal(t, 399, shop.Stock("mug"))
	})
}

func TestPressingAgainAfterALostReplyShowsTheOrderWithoutTheWriter(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		number := b.Deaf().Place(form)

		assertReplay(t, number, b.Submit(form))
		shop.DropKeys("*")
		assertReplay(t, number, b.Submit(form))
		assert.EqualValues(t, 1, shop.Saves.Load())
		assert.Equal(t, 1, shop.Orders())
	})
}

func TestARepeatGetsItsOrderWhateverHasChangedSince(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		shop.SetStock("mug", 1)
		b := shop.Browser()
		form := b.Fill("mug")
		number := b.Place(form) // it empties the cart and takes the last unit
		assertReplay(t, number, b.Submit(form))

		shop.Exec("UPDATE products SET price_cents = 1")
		shop.Jump(1000 * time.Hour)
		shop.DropKeys("*")
		assertReplay(t, number, b.Submit(form))

		b.Post("/orders/" + number + "/cancel")
		shop.Exec("DELETE FROM products WHERE sku = 'mug'")
		page := b.Submit(form)
		assert.Equal(t, "/orders/"+number, page.Path)
		assert.Contains(t, page.Words(".notice.caution"), "no longer stands")
		assert.Zero(t, page.Find(".notice.good").Length())
		assert.Equal(t, []string{"cancelled"}, shop.Statuses())
	})
}

func TestAFailureAfterTheCommitIsLoggedAndTheShopperSeesSuccess(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		shop.OnSave.Set(func(save func() (models.Decision, error)) (models.Decision, error) {
			defer shop.OnRedis.Set(func([]*cache.Command, func() error) error { return errBroken })
			defer shop.Exec("ALTER TABLE order_lines RENAME TO away") // the order's page cannot be read either
			return save()
		})
		page := b.Submit(form)
		assert.Equal(t, http.StatusOK, page.Status)
		assert.Equal(t, "placed", page.Outcome())
		assert.Equal(t, shop.Strings("SELECT number FROM orders"), []string{page.Order()})
		assert.Contains(t, shop.Log(), errBroken.Error())
	})
}

func TestASecondClickDuringASlowSaveEndsOnTheOrder(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		saving, waiting := shop.HoldSave(), shop.NewGate()
		shop.OnSleep.Set(func(time.Duration) { waiting.Pass() })
		first := b.Deaf().Start(form)
		saving.Wait()
		second := b.Start(form)
		waiting.Wait()
		saving.Open()
		number := first().Order()
		waiting.Open()

		assertReplay(t, number, second())
		assert.EqualValues(t, 1, shop.Saves.Load())
	})
}

func TestTwoTabsSentTogetherMakeOneOrder(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		tabs := []shopper.Form{b.Fill("mug"), b.Fill()}
		pages := shoptest.Together(2, func(i int) *shopper.Page { return b.Submit(tabs[i]) })
		assert.True(t, pages[0].IsOrder() && pages[1].IsOrder())

		api := newApp(t, shop) // a cart has one ID at a time, but an app can send two
		replies := shoptest.Together(2, func(i int) shopper.Reply { return api.place([]string{"one", "two"}[i], mug()) })
		assert.ElementsMatch(t, []string{"", "possible-duplicate"}, []string{replies[0].Code, replies[1].Code})
		assert.Equal(t, replies[0].Number+replies[0].Order, replies[1].Number+replies[1].Order)
		assert.Equal(t, 2, shop.Orders())
	})
}

func TestACopyThatLocksAfterTheFirstHasFinishedGetsItsOrder(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		gate := shop.NewGate()
		shop.OnRedis.Set(func(cmds []*cache.Command, send func() error) error {
			if cmds[0].Op == cache.Claim {
				gate.Pass()
			}
			return send()
		})
		late := b.Start(form)
		gate.Wait()
		number := b.Deaf().Place(form)
		gate.Open()

		assertReplay(t, number, late())
		assert.Equal(t, 1, shop.Orders())
	})
}

func TestFiftyCopiesOverTwoInstancesAllGetOneOrder(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		instances := []*shoptest.Shop{shop, shop.Twin()}
		for round, sku := range []string{"mug", "lamp"} {
			b := shop.Browser()
			form := b.Fill(sku)
			for _, number := range shoptest.Together(50, func(i int) string { return b.At(instances[i%2].URL).Submit(form).Path }) {
				assert.Equal(t, "/orders/"+models.OrderID(round+1).Number(), number)
			}
			assert.Equal(t, round+1, shop.Orders())
			for _, instance := range instances { // the second round has the database alone
				instance.OnRedis.Set(func([]*cache.Command, func() error) error { return errBroken })
			}
		}
	})
}

func TestALockWhoseHolderIsStuckOnlyDelaysAndIsNotFreedByAnother(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		gate := shop.HoldSave()
		stuck := b.Deaf().Start(form)
		gate.Wait()

		slept := make(chan time.Duration, 100)
		shop.OnSleep.Set(func(d time.Duration) { slept <- d })
		number := b.Place(form)
		var total time.Duration
		for len(slept) > 0 {
			total += <-slept
		}
		assert.Equal(t, 2*time.Second, total)
		require.Len(t, shop.Keys("lock:*"), 1, "the retry freed a lock that it did not hold")

		// The lease runs out, and someone else takes the lock.
		lock := shop.Keys("lock:*")[0]
		require.NoError(t, shoptest.Redis(shop).Set(t.Context(), lock, "another", time.Minute).Err())
		gate.Open()
		assertReplay(t, number, stuck())
		assert.Equal(t, "another", shoptest.Redis(shop).Get(t.Context(), lock).Val())
		assert.Equal(t, 1, shop.Orders())
	})
}

func TestClosingTheTabDuringASaveStrandsNoLock(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		gate, served := shop.HoldSave(), make(chan struct{})
		shop.OnRequest.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			shop.OnRequest.Clear()
			context.AfterFunc(r.Context(), gate.Open)
			next.ServeHTTP(w, r)
			close(served)
		})
		ctx, closeTab := context.WithCancel(t.Context())
		go func() { gate.Wait(); closeTab() }()
		_, err := b.Browser.Submit(ctx, form)
		require.ErrorIs(t, err, context.Canceled)
		<-served

		assert.Empty(t, shop.Keys("lock:*"))
		assertReplay(t, models.OrderID(1).Number(), b.Submit(form))
	})
}

func TestARedisCommandAppliedTwiceDoesNotMakeAFirstOrderARepeat(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		shop.OnRedis.Set(func(_ []*cache.Command, send func() error) error { return errors.Join(send(), send()) })
		shop.OnSleep.Set(func(time.Duration) { t.Error("it waited for its own lock") })
		b := shop.Browser()
		b.Place(b.Fill("mug"))
		assert.Empty(t, shop.Keys("lock:*"))
	})
}

func TestOrdersGoThroughOnceEachWithRedisEmptiedOrDown(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b := shop.Browser()
		form := b.Fill("mug")
		shop.DropKeys("*")
		assertReplay(t, b.Place(form), b.Submit(form))

		shop.OnRedis.Set(func([]*cache.Command, func() error) error { return errBroken })
		form = b.Fill("lamp")
		assertReplay(t, b.Place(form), b.Submit(form))
		assert.Equal(t, 2, shop.Orders())
		assert.Equal(t, http.StatusOK, b.Get("/readyz").Status)
	})
}

func TestTwoShoppersAndOneUnit(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		shop.SetStock("mug", 1)
		browsers := []shoptest.Browser{shop.Browser(), shop.Twin().Browser()}
		forms := []shopper.Form{browsers[0].Fill("mug"), browsers[1].Fill("mug")}
		outcomes := shoptest.Together(2, func(i int) string { return browsers[i].Submit(forms[i]).Outcome() })
		assert.ElementsMatch(t, []string{"placed", "sold-out"}, outcomes)
		assert.Zero(t, shop.Stock("mug"))
	})
}

func TestCancellingManyTimesAtOnceReturnsTheStockOnce(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b, sites := shop.Browser(), []string{shop.URL, shop.Twin().URL}
		number := b.Place(b.Fill("mug", "mug"))
		for _, page := range shoptest.Together(8, func(i int) *shopper.Page { return b.At(sites[i%2]).Post("/orders/" + number + "/cancel") }) {
			assert.Equal(t, "Cancelled", page.Words(".badge"))
		}
		assert.Equal(t, 400, shop.Stock("mug"))
	})
}
