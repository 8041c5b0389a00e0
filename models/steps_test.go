package models_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"gorm.io/gorm"

	"oneorder/internal/testkit/storetest"
	"oneorder/models"
)

func TestOnlyTheListedStepsAreTaken(t *testing.T) {
	allowed := map[string]string{
		"placed shipped": "shipped", "placed cancelled": "cancelled+stock", "placed replaced": "cancelled+stock",
		"placed duplicate": "cancelled+stock", "shipped return-due": "shipped", "due-back returned": "returned+stock",
	}
	storetest.Each(t, func(t *testing.T, s store) {
		id := s.Place(buyer{})
		for _, status := range []string{"placed", "shipped", "due-back", "cancelled", "returned", "on-hold"} {
			for _, action := range []models.Action{"shipped", "cancelled", "replaced", "duplicate", "return-due", "returned", "kept", "unheard-of"} {
				s.Exec("UPDATE orders SET status = ?, duplicate_of = 0", status)
				s.Exec("UPDATE orders SET status = 'shipped', duplicate_of = 9 WHERE status = 'due-back'")
				s.Exec("DELETE FROM order_events")
				s.SetStock("mug", 0)
				before, name := s.Statuses()[0], fmt.Sprint(status, " ", action)

				err := s.DB.Write(t.Context(), "testing", func(tx *gorm.DB) error {
					return models.Advance(tx, models.Change{Action: action}, id)
				})
				want, ok := allowed[name]
				if !ok {
					want = before
				}
				assert.Equal(t, ok, err == nil, name)
				assert.Equal(t, want, s.Statuses()[0]+[]string{"", "+stock"}[s.Stock("mug")], name)
				assert.Equal(t, ok, s.Int("SELECT count(*) FROM order_events") == 1, name)
			}
		}
	})
}

func TestAnOrderWithAnUnknownStatusDoesNotShip(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		id := s.Place(buyer{})
		s.Check()
		s.Exec("UPDATE orders SET status = 'on-hold'")
		assert.ErrorIs(t, s.Steps.Ship(t.Context(), id, models.Agent{Actor: "agent"}), models.ErrNotAllowed)
	})
}
