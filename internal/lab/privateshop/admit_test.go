package privateshop

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/checkout"
	"oneorder/internal/lab/throwaway"
)

// The second reset comes before the first has shut the old shop.
func TestTwoResetsOfOneShopGetOnePlace(t *testing.T) {
	r := NewRegistry(nil)
	admit := func(id, replaces string) error {
		s := &Shop{ID: id, Tester: id, Scheme: checkout.Layered, Replaces: replaces}
		_, err := r.admit(s)
		if err == nil {
			s.idle.Stop() // This shop has nothing to close.
		}
		return err
	}
	for i := range maxShops {
		require.NoError(t, admit(strconv.Itoa(i), ""))
	}
	require.NoError(t, admit("first", "0"))
	assert.ErrorIs(t, admit("second", "0"), throwaway.ErrFull)
	assert.Len(t, r.shops, maxShops)
}
