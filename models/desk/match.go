package desk

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/desk/matchindex"
)

// Window is how far apart two orders may be for the desk to suspect them.
const Window = 48 * time.Hour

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

// search pairs each new order with the last standing order before it that has one of its keys and one
// of its products. The last is enough, since cases join chains of pairs: n copies make n pairs, not n².
type search struct {
	q          *gorm.DB
	candidates map[matchindex.Key]*candidates
	pairs      []pair
	paired     map[[2]models.OrderID]int // places in pairs
}

// candidates is the orders of this round that have one key, oldest first.
type candidates struct {
	reason Reasons
	orders []candidate
	// unmatched is the new order that still lacks an earlier one, for each product. Nearly every key has
	// one order and meets no other, so this is worked out only when it is needed.
	unmatched map[matchindex.Product]*entry
}

type candidate struct {
	*entry
	isNew  bool
	hasKey bool // false if it only looks for the key, which is that of another shopper on its account
}

// findPairs takes the orders that are not in the match index yet, of which those above after are new.
func findPairs(q *gorm.DB, entries []*entry, after models.OrderID) ([]pair, error) {
	s := search{q: q, candidates: make(map[matchindex.Key]*candidates, 3*len(entries)), paired: map[[2]models.OrderID]int{}}
	accounts, oldest := map[models.ShopperID][]models.ShopperID{}, models.Time(math.MaxInt64)
	for _, e := range entries {
		isNew := e.ID > after
		if !e.standing {
			continue
		} else if isNew {
			oldest = min(oldest, e.PlacedAt)
		}
		for kind, key := range e.Keys {
			s.add(key, SameCustomer<<kind, candidate{e, isNew, true})
		}
		if isNew && e.account != "" {
			if err := s.seekLinked(e, accounts); err != nil {
				return nil, err
			}
		}
	}
	for _, c := range s.candidates {
		if len(c.orders) > 1 {
			s.unmatched(c)
		}
	}
	err := s.amongFiled(matchindex.PageOf(after+1), oldest.Add(-Window))
	slices.SortFunc(s.pairs, func(a, b pair) int { return cmp.Compare(a.later, b.later) })
	return s.pairs, err
}

func (s *search) add(key matchindex.Key, reason Reasons, next candidate) {
	if c := s.candidates[key]; c != nil {
		c.orders = append(c.orders, next)
	} else {
		s.candidates[key] = &candidates{reason: reason, orders: []candidate{next}}
	}
}

// seekLinked lets an account's order look for the orders of its guests too, and the other way round.
func (s *search) seekLinked(e *entry, accounts map[models.ShopperID][]models.ShopperID) error {
	if accounts[e.account] == nil {
		var guests []models.ShopperID
		if err := s.q.Model(&models.GuestLink{}).Where("account_id = ?", e.account).Pluck("guest_id", &guests).Error; err != nil {
			return err
		}
		accounts[e.account] = append(guests, e.account)
	}
	for _, shopper := range accounts[e.account] {
		if shopper != e.shopper {
			s.add(matchindex.KeyOf(string(shopper)), SameCustomer, candidate{e, true, false})
		}
	}
	return nil
}

// unmatched pairs the candidates among themselves, once, and returns who must look further back.
func (s *search) unmatched(c *candidates) map[matchindex.Product]*entry {
	if c.unmatched != nil {
		return c.unmatched
	}
	c.unmatched = map[matchindex.Product]*entry{}
	last := map[matchindex.Product]*entry{}
	for _, order := range c.orders {
		for _, product := range order.Products {
			if earlier := last[product]; order.isNew && earlier != nil {
				s.pair(earlier.ID, earlier.PlacedAt, order.entry, c.reason)
			} else if order.isNew && c.unmatched[product] == nil {
				c.unmatched[product] = order.entry
			}
			if order.hasKey {
				last[product] = order.entry
			}
		}
	}
	return c.unmatched
}

func (s *search) pair(earlier models.OrderID, placedAt models.Time, later *entry, reason Reasons) {
	if earlier == later.ID || later.PlacedAt > placedAt.Add(Window) {
		return
	}
	both := [2]models.OrderID{earlier, later.ID}
	if i, known := s.paired[both]; known {
		s.pairs[i].reasons |= reason
		return
	}
	s.paired[both], s.pairs = len(s.pairs), append(s.pairs, pair{earlier, later.ID, reason, later.repeatOf == earlier})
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
