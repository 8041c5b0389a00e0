package desk

import (
	"context"

	"gorm.io/gorm"

	"oneorder/models"
)

// QueueEntry is an open case, with the first of the orders that wait.
type QueueEntry struct {
	Case
	Orders []models.Order
	Total  int
}

// Queue returns a page of open cases: those that hold unshipped orders first, then by age.
func (d *Desk) Queue(ctx context.Context, page int) (queue []QueueEntry, more bool, err error) {
	const ordersShown = 5
	var cases []Case
	err = d.store.DB.Read(ctx, "reading the queue", func(q *gorm.DB) error {
		err := q.Where("verdict = ''").Order("held DESC, all_shipped, opened_at, id").
			Offset(page * models.PageSize).Limit(models.PageSize + 1).Find(&cases).Error
		if err != nil {
			return err
		}
		for _, c := range cases[:min(len(cases), models.PageSize)] {
			ids, err := c.orders(q)
			if err != nil {
				return err
			}
			orders, err := ordersIn(q, ids[:min(len(ids), ordersShown)])
			if err != nil {
				return err
			} else if len(orders) > 0 { // otherwise it has just been closed
				queue = append(queue, QueueEntry{c, orders, len(ids)})
			}
		}
		return nil
	})
	return queue, len(cases) > models.PageSize, err
}
