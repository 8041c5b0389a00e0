package desk

import (
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

// pair is two standing orders that may be one purchase.
type pair struct {
	earlier, later models.OrderID
	reasons        Reasons
	deliberate     bool // the shopper knew of the earlier one, and ordered again
}

// pairedOrders lists each order once.
func pairedOrders(pairs []pair) []models.OrderID {
	ids := make([]models.OrderID, 0, 2*len(pairs))
	for _, p := range pairs {
		ids = append(ids, p.earlier, p.later)
	}
	return distinct(ids)
}

// allStand reports whether the IDs are those of as many different orders, and each of them stands.
func allStand(q *gorm.DB, ids []models.OrderID) (bool, error) {
	for some := range slices.Chunk(ids, idsAtOnce) {
		var standing int64
		err := q.Model(&models.Order{}).Where(models.Standing).Where("id IN ?", some).Count(&standing).Error
		if err != nil || int(standing) < len(some) {
			return false, err
		}
	}
	return true, nil
}
