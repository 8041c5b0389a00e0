package desk

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"oneorder/models"
)

func TestSuspicionNeedsAProductTheWindowAndEvidence(t *testing.T) {
	order := func(name, sku string, after time.Duration) models.Order {
		return models.Order{
			Receipt:  models.Receipt{PlacedAt: models.Time(0).Add(after), Lines: models.Lines{{SKU: sku, Quantity: 1}}},
			Delivery: models.Delivery{Name: name, Address: "1 High St"}, Keys: models.Keys{PhoneKey: name},
		}
	}
	first := order("Ann Holt", "mug", 0)
	assert.Equal(t, SimilarName|SameAddress, suspicion(first, order("A. Holt", "mug", Window), false))
	assert.Equal(t, SameCustomer|SameAddress, suspicion(first, order("Bob Reid", "mug", 0), true))
	assert.Zero(t, suspicion(first, order("Bob Reid", "mug", 0), false))
	assert.Zero(t, suspicion(first, order("Ann Holt", "lamp", 0), true))
	assert.Zero(t, suspicion(order("Ann Holt", "mug", Window+time.Millisecond), first, true))
}
