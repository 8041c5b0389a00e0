package desk

import (
	"maps"
	"slices"

	"oneorder/models"
	"oneorder/models/desk/matchindex"
)

// amongFiled looks in the match index for the earlier orders that the round itself did not have.
func (s *search) amongFiled(before int64, since models.Time) error {
	wanted := func(key matchindex.Key) bool {
		c := s.candidates[key]
		return c != nil && len(s.unmatched(c)) > 0
	}
	return matchindex.Scan(s.q, before, since, maps.Keys(s.candidates), wanted, func(hits []matchindex.Hit) error {
		for some := range slices.Chunk(hits, 256) {
			if err := s.confirm(some); err != nil {
				return err
			}
		}
		return nil
	})
}

// confirm asks which of these orders still stand, for the index does not know of cancellations.
func (s *search) confirm(hits []matchindex.Hit) error {
	var ids []models.OrderID
	for _, h := range hits {
		if slices.ContainsFunc(h.Products, func(p matchindex.Product) bool { return s.candidates[h.Key].unmatched[p] != nil }) {
			ids = append(ids, h.Order)
		}
	}
	placedAt, err := standingOrders(s.q, ids)
	for _, h := range hits {
		c := s.candidates[h.Key]
		for _, product := range h.Products {
			if at, stands := placedAt[h.Order]; stands && c.unmatched[product] != nil {
				s.pair(h.Order, at, c.unmatched[product], c.reason)
				delete(c.unmatched, product)
			}
		}
	}
	return err
}
