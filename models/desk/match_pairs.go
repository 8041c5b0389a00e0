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
	slices.Sort(ids)
	return slices.Compact(ids)
}

// standingOrders returns those of the orders that stand, with the time of each.
func standingOrders(q *gorm.DB, ids []models.OrderID) (map[models.OrderID]models.Time, error) {
	placedAt := make(map[models.OrderID]models.Time, len(ids))
	for some := range slices.Chunk(ids, idsAtOnce) {
		var orders []models.Receipt
		if err := q.Model(&models.Order{}).Select("id", "placed_at").Where(models.Standing).Find(&orders, "id IN ?", some).Error; err != nil {
			return nil, err
		}
		for _, order := range orders {
			placedAt[order.ID] = order.PlacedAt
		}
	}
	return placedAt, nil
}
