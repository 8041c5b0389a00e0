package handlers_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/batch"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

func TestAPanicInTheWritersTransactionIsLoggedAndTheNextOrderGoesThrough(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		api := newApp(t, shop)
		shop.OnSave.Set(func(func() (models.Decision, error)) (models.Decision, error) {
			_, err := shop.Store.ChangeCart(t.Context(), "someone", func(*models.Cart) { panic("a bug") })
			assert.ErrorIs(t, err, batch.ErrPanic)
			return models.Decision{}, err
		})
		assert.Equal(t, "unavailable", api.place("key", mug()).Code)
		assert.Regexp(t, "level=ERROR.*a bug.*panic_test.go", shop.Log())

		shop.OnSave.Clear()
		assert.Equal(t, http.StatusCreated, api.place("key", mug()).Status)
	})
}
