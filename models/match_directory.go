package models

import (
	"database/sql"
	"slices"
)

// hit is an order of the directory that lies on a trail.
type hit struct {
	trail    *trail
	order    OrderID
	products []productHash
}

func (h hit) wanted() bool {
	return slices.ContainsFunc(h.products, func(product productHash) bool { return h.trail.unmet[product] != nil })
}

// sieve has one bit for each of a million slots. It stays in the CPU's cache, and spares most clues the map.
type sieve [1 << 14]uint64

func (s *sieve) add(c clue)          { s[c>>50] |= 1 << (c >> 44 & 63) }
func (s *sieve) mayHold(c clue) bool { return s[c>>50]&(1<<(c>>44&63)) != 0 }

// inDirectory follows the trails back through the pages before the given one, until those are too old.
func (s *search) inDirectory(before int64, since Time) error {
	const pagesAtOnce = 64
	sought := new(sieve)
	for c := range s.trails {
		sought.add(c)
	}
	for recent := true; recent; {
		var hits []hit
		var newestAt Time
		var page sql.RawBytes
		recent = false
		err := eachRow(s.db.Raw("SELECT page, newest_at, clues FROM directory_clues WHERE page < ? ORDER BY page DESC LIMIT ?",
			before, pagesAtOnce), func() {
			hits, recent = s.appendHits(hits, sought, page, firstOf(before)), newestAt >= since
		}, &before, &newestAt, &page)
		if err != nil {
			return err
		}
		for some := range slices.Chunk(hits, 256) {
			if err := s.confirm(some); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *search) appendHits(hits []hit, sought *sieve, page []byte, first OrderID) []hit {
	for len(page) > 0 {
		var r record
		r, page = lastRecord(page)
		for i := range 3 {
			if c := r.clue(i); sought.mayHold(c) && s.trails[c] != nil {
				if s.follow(s.trails[c]); len(s.trails[c].unmet) > 0 {
					hits = append(hits, hit{s.trails[c], first + r.place(), r.products()})
				}
			}
		}
	}
	return hits
}

// confirm asks which of these orders still stand: the directory does not know of cancellations.
func (s *search) confirm(hits []hit) error {
	var ids []OrderID
	for _, h := range hits {
		if h.wanted() {
			ids = append(ids, h.order)
		}
	}
	placedAt, err := standingOrders(s.db, ids)
	for _, h := range hits {
		for _, product := range h.products {
			if at, stands := placedAt[h.order]; stands && h.trail.unmet[product] != nil {
				s.meet(h.order, at, h.trail.unmet[product], h.trail.reason)
				delete(h.trail.unmet, product)
			}
		}
	}
	return err
}
