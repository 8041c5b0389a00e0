package privateshop_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/cache"
	"oneorder/internal/checkout"
	"oneorder/internal/lab/privateshop"
	"oneorder/internal/lab/throwaway"
)

func newRegistry(t *testing.T) *privateshop.Registry {
	redis, err := cache.Open("")
	require.NoError(t, err)
	l := app.NewLab(redis, nil)
	t.Cleanup(func() { _ = l.Close() })
	return l.PrivateShops
}

func TestPrivateShopsAreCapped(t *testing.T) {
	shops := newRegistry(t)
	var ids []string
	for i := range 65 { // the first five are one tester's
		shop, err := shops.Start(t.Context(), privateshop.Setup{Tester: fmt.Sprint(max(i, 4)), Scheme: checkout.Layered})
		require.NoError(t, err)
		ids = append(ids, shop.ID)
	}
	use := func(*privateshop.Shop) error { return nil }
	assert.ErrorIs(t, shops.Use(ids[0], use), privateshop.ErrNotFound)
	assert.NoError(t, shops.Use(ids[1], use))
	_, err := shops.Start(t.Context(), privateshop.Setup{Tester: "one too many", Scheme: checkout.Layered})
	assert.ErrorIs(t, err, throwaway.ErrFull)
}

func TestAnUnusedShopIsRememberedAsUnused(t *testing.T) {
	shops := newRegistry(t)
	shop, err := shops.Start(t.Context(), privateshop.Setup{Tester: "tester", Scheme: checkout.Layered})
	require.NoError(t, err)
	shop.RunOutIdleTime()
	assert.Eventually(t, func() bool { return shops.Closing(shop.ID).Cause == privateshop.Unused }, 30*time.Second, time.Millisecond)
}
