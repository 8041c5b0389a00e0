package desk

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"oneorder/models"
)

func TestSuspicionNeedsAProductTheWindowAndEvidence(t *testing.T) {
	order := func(shopper models.ShopperID, name, sku string, after time.Duration) *entry {
		o := models.Order{Name: name, Address: "1 High St", PhoneKey: name}
		o.ShopperID, o.PlacedAt = shopper, models.Time(0).Add(after)
		e := newEntry(&o)
		e.addProduct(sku)
		return e
	}
	first := order("me", "Ann Holt", "mug", 0)
	assert.Equal(t, SimilarName|SameAddress, first.suspicion(order("other", "A. Holt", "mug", Window)))
	assert.Equal(t, SameCustomer|SameAddress, first.suspicion(order("me", "Bob Reid", "mug", 0)))
	assert.Zero(t, first.suspicion(order("other", "Bob Reid", "mug", 0)))
	assert.Zero(t, first.suspicion(order("me", "Ann Holt", "lamp", 0)))
	assert.Zero(t, order("me", "Ann Holt", "mug", Window+time.Millisecond).suspicion(first))
}
