package desk

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"oneorder/internal/input"
	"oneorder/models"
	"oneorder/models/desk/matchindex"
)

// Search finds orders by number, by any parts of the name in any order, or by phone in any spelling or
// its last digits.
func (d *Desk) Search(ctx context.Context, typed string, before models.OrderID) (page models.OrderPage, err error) {
	before = models.Below(before)
	table, query := searchFor(typed)
	if len(query) == 0 || !input.Readable(typed) {
		return page, nil
	}
	return d.store.DB.Get(ctx, "searching orders", func(q *gorm.DB) (models.OrderPage, error) {
		var numbered []models.OrderID
		if id, ok := models.ParseNumber(typed); ok && id < before {
			if err := q.Model(&models.Order{}).Where("id = ?", id).Pluck("id", &numbered).Error; err != nil {
				return page, err
			}
		}
		end, err := matchindex.End(q)
		if err != nil {
			return page, err
		}
		newest, err := amongUnfiled(q, table, query, matchindex.FirstOf(end), before)
		if err != nil {
			return page, err
		}
		filed, err := table.Find(q, query, min(before, matchindex.FirstOf(end)), models.PageSize+1-len(newest))
		if err != nil {
			return page, err
		}
		return models.PageOf(q, slices.Concat(numbered, newest, filed))
	})
}

// searchFor takes what was typed for a phone if it can, and otherwise for a name.
func searchFor(typed string) (table matchindex.Texts, query matchindex.Query) {
	for _, ending := range input.PhoneEndings(typed) {
		query = append(query, [][]byte{[]byte(ending)})
	}
	if query != nil {
		return matchindex.Phones, query
	}
	var words [][]byte
	for _, word := range input.SearchWords(typed) {
		words = append(words, []byte(word))
	}
	if words == nil {
		return matchindex.Names, nil
	}
	// The longest word is likely to be the rarest, and the index looks only at the lines that have the first.
	slices.SortFunc(words, func(a, b []byte) int { return len(b) - len(a) })
	return matchindex.Names, matchindex.Query{words}
}

// amongUnfiled searches the orders from first on, which the match index does not have yet. It stops
// once it has more than a page of them.
func amongUnfiled(q *gorm.DB, table matchindex.Texts, query matchindex.Query, first, below models.OrderID) (ids []models.OrderID, err error) {
	for len(ids) <= models.PageSize {
		var orders []struct {
			ID                    models.OrderID
			Name, Phone, PhoneKey string
		}
		err := q.Model(&models.Order{}).Where("id >= ? AND id < ?", first, below).Order("id DESC").Limit(idsAtOnce).Find(&orders).Error
		if err != nil || len(orders) == 0 {
			return ids, err
		}
		for _, order := range orders {
			line := input.SearchName(order.Name)
			if table == matchindex.Phones {
				line = input.PhoneSpellings(order.PhoneKey, order.Phone)
			}
			if query.Matches([]byte(line)) {
				ids = append(ids, order.ID)
			}
			below = order.ID
		}
	}
	return ids, nil
}
