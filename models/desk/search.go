package desk

import (
	"context"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/db"
	"oneorder/models/desk/matchindex"

	"oneorder/internal/input"
)

// newestIDs returns one page of IDs and one more, which shows that there is a next page.
func newestIDs(q *gorm.DB, below models.OrderID) (ids []models.OrderID, err error) {
	err = q.Model(&models.Order{}).Where("id < ?", below).Order("id DESC").Limit(models.PageSize+1).Pluck("id", &ids).Error
	return ids, err
}

// Search finds orders by number, by any part of the name, or by phone in any spelling or its last digits.
func (d *Desk) Search(ctx context.Context, typed string, before models.OrderID) (page models.OrderPage, err error) {
	before = models.Below(before)
	table, column, texts := matchindex.Phones, "phone_key", input.PhoneEndings(typed)
	if texts == nil {
		table, column, texts = matchindex.Names, "name_key", []string{input.Fold(typed)}
	}
	if texts[0] == "" || !input.Readable(typed) {
		return page, nil
	}
	return db.Get(ctx, d.store.DB, "searching orders", func(q *gorm.DB) (models.OrderPage, error) {
		var ids []models.OrderID
		if id, ok := models.ParseNumber(typed); ok && id < before {
			if err := q.Model(&models.Order{}).Where("id = ?", id).Pluck("id", &ids).Error; err != nil {
				return page, err
			}
		}
		for _, text := range texts {
			found, err := lookUp(q, table, column, text, before)
			if err != nil {
				return page, err
			}
			ids = append(ids, found...)
		}
		return models.PageOf(q, ids)
	})
}

// lookUp reads the newest orders, and then only those whose page of the match index holds the text.
func lookUp(q *gorm.DB, table matchindex.Texts, column, text string, before models.OrderID) ([]models.OrderID, error) {
	checked, err := checkedUpTo(q)
	if err != nil {
		return nil, err
	}
	var ids []models.OrderID
	for page := min(matchindex.PageOf(checked+1), matchindex.PageOf(before-1)); ; before = matchindex.FirstOf(page + 1) {
		more, err := newestIDs(q.Where(db.Contains(q, column, "?")+" AND id >= ?", text, matchindex.FirstOf(page)), before)
		ids = append(ids, more...)
		if err != nil || len(ids) > models.PageSize {
			return ids, err
		}
		var found bool
		if page, found, err = table.PageWith(q, text, page); err != nil || !found {
			return ids, err
		}
	}
}
