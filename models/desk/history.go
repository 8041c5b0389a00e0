package desk

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

// History lists what happened to an order, oldest first. Being placed and being flagged are read
// from the order and its cases, so that neither costs a row.
func (d *Desk) History(ctx context.Context, o models.Order) ([]models.OrderEvent, error) {
	return d.store.DB.Get(ctx, "reading an order's history", func(q *gorm.DB) ([]models.OrderEvent, error) {
		var stored []models.OrderEvent
		if err := q.Order("id").Find(&stored, "order_id = ?", o.ID).Error; err != nil {
			return nil, err
		}
		var cases []Case
		err := q.Joins("JOIN case_orders ON case_id = id").Find(&cases, "order_id = ? AND NOT by_hand", o.ID).Error

		events := []models.OrderEvent{{At: o.PlacedAt, Actor: models.ByShopper, Action: models.ActionPlaced}}
		for _, c := range cases {
			events = append(events, models.OrderEvent{At: max(c.OpenedAt, o.PlacedAt), Actor: models.ByChecker, Action: models.ActionFlagged, CaseID: c.ID})
		}
		events = append(events, stored...)
		slices.SortStableFunc(events, func(a, b models.OrderEvent) int { return cmp.Compare(a.At, b.At) })
		return events, err
	})
}
