package models

import (
	"database/sql"
	"math"
	"slices"
	"time"

	"gorm.io/gorm"
)

// DeskWindow is how far apart two orders may be for the desk to suspect them.
const DeskWindow = 48 * time.Hour

// pair is two standing orders that may be one purchase.
type pair struct {
	earlier, later OrderID
	reasons        Reasons
	deliberate     bool // the shopper knew of the earlier one, and ordered again
}

// pairedOrders lists each order once.
func pairedOrders(pairs []pair) []OrderID {
	ids := make([]OrderID, 0, 2*len(pairs))
	for _, p := range pairs {
		ids = append(ids, p.earlier, p.later)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// search pairs each new order with the last standing order before it that has each of its clues.
// The last is enough, since cases join chains of pairs; so n copies make n pairs, not n².
type search struct {
	db    *gorm.DB
	pairs []pair
	unmet map[clue]seeker // clues that only the directory can still answer
}

type seeker struct {
	order  *entry
	reason Reasons
}

// findPairs takes the orders that are not in the directory yet, of which those above after are new.
func findPairs(db *gorm.DB, entries []entry, after OrderID) ([]pair, error) {
	s := search{db: db, unmet: make(map[clue]seeker, 3*len(entries))}
	if err := s.among(entries, after); err != nil {
		return nil, err
	}
	oldest := Time(math.MaxInt64)
	for i := range entries {
		if entries[i].id > after {
			oldest = min(oldest, entries[i].placedAt)
		}
	}
	err := s.inDirectory(pageOf(after+1), oldest.add(-DeskWindow))
	return s.pairs, err
}

func (s *search) among(entries []entry, after OrderID) (err error) {
	last := make(map[clue]*entry, 3*len(entries))
	accounts := map[ShopperID][]ShopperID{}
	for i := range entries {
		e := &entries[i]
		if !e.standing {
			continue
		}
		if e.id > after {
			shoppers := []ShopperID{e.shopper}
			if e.account != "" {
				if accounts[e.account] == nil {
					if accounts[e.account], err = (Customer{e.account, true}).shoppers(s.db); err != nil {
						return err
					}
				}
				shoppers = accounts[e.account]
			}
			e.clues(shoppers, func(c clue, reason Reasons) {
				if earlier := last[c]; earlier != nil {
					s.meet(earlier.id, earlier.placedAt, seeker{e, reason})
				} else if _, sought := s.unmet[c]; !sought {
					s.unmet[c] = seeker{e, reason}
				}
			})
		}
		e.ownClues(func(c clue, _ Reasons) { last[c] = e })
	}
	return nil
}

func (s *search) meet(earlier OrderID, placedAt Time, by seeker) {
	if by.order.placedAt > placedAt.add(DeskWindow) {
		return
	}
	if n := len(s.pairs) - 1; n >= 0 && s.pairs[n].earlier == earlier && s.pairs[n].later == by.order.id {
		s.pairs[n].reasons |= by.reason
		return
	}
	s.pairs = append(s.pairs, pair{earlier, by.order.id, by.reason, by.order.repeatOf == earlier})
}

// inDirectory reads the pages before the given one, newest first, until they are too old.
func (s *search) inDirectory(before int64, since Time) error {
	const pagesAtOnce = 64
	// One bit for each of a million slots stays in the CPU's cache, and spares most clues the map.
	var sieve [1 << 14]uint64
	for c := range s.unmet {
		sieve[c>>50] |= 1 << (c >> 44 & 63)
	}
	for recent := true; recent && len(s.unmet) > 0; {
		var hits []hit
		var page directoryPage
		var clues sql.RawBytes
		recent = false
		err := eachRow(s.db.Raw("SELECT page, newest_at, clues FROM directory_clues WHERE page < ? ORDER BY page DESC LIMIT ?",
			before, pagesAtOnce), func() {
			page.clues, before, recent = clues, page.number, page.newestAt >= since
			page.each(func(c clue, id OrderID) {
				if sieve[c>>50]&(1<<(c>>44&63)) != 0 && s.unmet[c].order != nil {
					hits = append(hits, hit{c, id})
				}
			})
		}, &page.number, &page.newestAt, &clues)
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

type hit struct {
	clue  clue
	order OrderID
}

// confirm asks which of these orders still stand: the directory does not know of cancellations.
func (s *search) confirm(hits []hit) error {
	var ids []OrderID
	for _, h := range hits {
		if s.unmet[h.clue].order != nil {
			ids = append(ids, h.order)
		}
	}
	placedAt, err := standingOrders(s.db, ids)
	for _, h := range hits {
		if at, stands := placedAt[h.order]; stands && s.unmet[h.clue].order != nil {
			s.meet(h.order, at, s.unmet[h.clue])
			delete(s.unmet, h.clue)
		}
	}
	return err
}

// standingOrders returns those of the orders that stand, with the time of each.
func standingOrders(db *gorm.DB, ids []OrderID) (map[OrderID]Time, error) {
	placedAt := make(map[OrderID]Time, len(ids))
	var id OrderID
	var at Time
	return placedAt, bulk{"SELECT id, placed_at FROM orders WHERE " + standing + " AND id IN (", "?", ")"}.
		eachRow(db, idValues(ids), func() { placedAt[id] = at }, &id, &at)
}
