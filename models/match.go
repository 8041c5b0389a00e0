package models

import (
	"cmp"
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

// search pairs each new order with the last standing order before it that has one of its clues and
// one of its products. The last is enough, since cases join chains of pairs: n copies make n pairs, not n².
type search struct {
	db     *gorm.DB
	trails map[clue]*trail
	pairs  []pair
	paired map[[2]OrderID]int // places in pairs
}

// trail is the recent orders that have one clue, oldest first. Nearly every trail has one order and
// leads nowhere, so products are looked at only when it is followed.
type trail struct {
	reason Reasons
	steps  []step
	unmet  map[productHash]*entry // who still seeks an earlier order of each product; nil until followed
}

type step struct {
	*entry
	seeks bool // it is new
	has   bool // false for the clue of another shopper on the same account
}

// findPairs takes the orders that are not in the directory yet, of which those above after are new.
func findPairs(db *gorm.DB, entries []entry, after OrderID) ([]pair, error) {
	s := search{db: db, trails: make(map[clue]*trail, 3*len(entries)), paired: map[[2]OrderID]int{}}
	accounts, oldest := map[ShopperID][]ShopperID{}, Time(math.MaxInt64)
	for i := range entries {
		e, isNew := &entries[i], entries[i].id > after
		if !e.standing {
			continue
		} else if isNew {
			oldest = min(oldest, e.placedAt)
		}
		for kind, c := range e.clues() {
			s.extend(c, SameCustomer<<kind, step{e, isNew, true})
		}
		if isNew && e.account != "" {
			if err := s.seekLinked(e, accounts); err != nil {
				return nil, err
			}
		}
	}
	for _, t := range s.trails {
		if len(t.steps) > 1 {
			s.follow(t)
		}
	}
	err := s.inDirectory(pageOf(after+1), oldest.add(-DeskWindow))
	slices.SortFunc(s.pairs, func(a, b pair) int { return cmp.Compare(a.later, b.later) })
	return s.pairs, err
}

func (s *search) extend(c clue, reason Reasons, next step) {
	if t := s.trails[c]; t != nil {
		t.steps = append(t.steps, next)
	} else {
		s.trails[c] = &trail{reason: reason, steps: []step{next}}
	}
}

func (s *search) seekLinked(e *entry, accounts map[ShopperID][]ShopperID) (err error) {
	if accounts[e.account] == nil {
		accounts[e.account], err = Customer{e.account, true}.shoppers(s.db)
	}
	for _, shopper := range accounts[e.account] {
		if shopper != e.shopper {
			s.extend(shopperClue(shopper), SameCustomer, step{e, true, false})
		}
	}
	return err
}

// follow pairs a trail's orders among themselves, and notes who must look further back.
func (s *search) follow(t *trail) {
	if t.unmet != nil {
		return
	}
	t.unmet = map[productHash]*entry{}
	last := map[productHash]*entry{}
	for _, at := range t.steps {
		for _, product := range at.products {
			if earlier := last[product]; at.seeks && earlier != nil {
				s.meet(earlier.id, earlier.placedAt, at.entry, t.reason)
			} else if at.seeks && t.unmet[product] == nil {
				t.unmet[product] = at.entry
			}
			if at.has {
				last[product] = at.entry
			}
		}
	}
}

func (s *search) meet(earlier OrderID, placedAt Time, later *entry, reason Reasons) {
	if earlier == later.id || later.placedAt > placedAt.add(DeskWindow) {
		return
	}
	both := [2]OrderID{earlier, later.id}
	if i, known := s.paired[both]; known {
		s.pairs[i].reasons |= reason
		return
	}
	s.paired[both], s.pairs = len(s.pairs), append(s.pairs, pair{earlier, later.id, reason, later.repeatOf == earlier})
}

// standingOrders returns those of the orders that stand, with the time of each.
func standingOrders(db *gorm.DB, ids []OrderID) (map[OrderID]Time, error) {
	placedAt := make(map[OrderID]Time, len(ids))
	var id OrderID
	var at Time
	return placedAt, bulk{"SELECT id, placed_at FROM orders WHERE " + standing + " AND id IN (", "?", ")"}.
		eachRow(db, idValues(ids), func() { placedAt[id] = at }, &id, &at)
}
