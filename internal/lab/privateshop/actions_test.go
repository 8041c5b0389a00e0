package privateshop_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/checkout"
	"oneorder/internal/lab/cashiers"
	"oneorder/internal/lab/privateshop"
	"oneorder/internal/lab/throwaway"
)

func TestAJumpThatTheProviderFailsDoesNotBlameRedis(t *testing.T) {
	shop, err := newRegistry(t).Start(t.Context(), privateshop.Setup{Scheme: checkout.Layered, Cashier: cashiers.Own})
	require.NoError(t, err)
	require.NoError(t, shop.BreakProvider())

	err = shop.Do("", privateshop.Action{Lever: privateshop.Jump, N: 1})
	require.Error(t, err)
	assert.NotErrorIs(t, err, throwaway.ErrNoRedis)
}
