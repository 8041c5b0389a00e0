package models

import (
	"context"
	"sync"

	"gorm.io/gorm"
)

// Tally names something that the desk's overview counts, by day.
type Tally string

// The tallies. Those named "stopped" count repeats, by the layer that answered them.
const (
	TallyOrders       Tally = "orders"
	TallyReceipt      Tally = "stopped-receipt"
	TallyLookUp       Tally = "stopped-look-up"
	TallyLock         Tally = "stopped-lock"
	TallyIndex        Tally = "stopped-index"
	TallyRequestID    Tally = "stopped-request-id"
	TallyDesk         Tally = "stopped-desk"
	TallyAsked        Tally = "asked"
	TallyOrderedAgain Tally = "ordered-again"
	TallyKeptFirst    Tally = "kept-first"
)

// Amount is how often something happened, and the value of the orders that it happened to.
type Amount struct{ Count, Cents int64 }

func (a Amount) plus(b Amount) Amount { return Amount{a.Count + b.Count, a.Cents + b.Cents} }

// Day counts days since 1970, in UTC.
type Day int64

const dayLength = 24 * 60 * 60 * 1000

// Start is the day's midnight.
func (d Day) Start() Time { return Time(d * dayLength) }

type dayTally struct {
	day  Day
	name Tally
}

type counts map[dayTally]Amount

func (c counts) add(at Time, name Tally, count, cents int64) {
	key := dayTally{Day(at / dayLength), name}
	c[key] = c[key].plus(Amount{count, cents})
}

func (c counts) addAll(other counts) {
	for key, amount := range other {
		c.add(key.day.Start(), key.name, amount.Count, amount.Cents)
	}
}

func (c counts) store(tx *gorm.DB) error {
	var values []any
	for key, amount := range c {
		values = append(values, int64(key.day), string(key.name), amount.Count, amount.Cents)
	}
	return bulk{"INSERT INTO tallies (day, name, count, cents) VALUES ", "(?, ?, ?, ?)",
		" ON CONFLICT (day, name) DO UPDATE SET count = tallies.count + excluded.count, cents = tallies.cents + excluded.cents",
	}.exec(tx, values)
}

// counter holds what has been counted and not yet stored.
type counter struct {
	storing sync.Mutex // held while counts are on their way, so that an overview sees each once
	mu      sync.Mutex
	counts  counts
}

func (c *counter) with(change func(counts)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts == nil {
		c.counts = counts{}
	}
	change(c.counts)
}

// Count notes one event in memory, because a repeat must not cost a write. The checker stores the
// counts each minute, and Close does; a crash loses the rest.
func (s *Store) Count(name Tally, cents int64) {
	now := s.now()
	s.counted.with(func(c counts) { c.add(now, name, 1, cents) })
}

// StoreTallies writes what Count has noted, if anything.
func (s *Store) StoreTallies(ctx context.Context) error {
	s.counted.storing.Lock()
	defer s.counted.storing.Unlock()
	taken := counts{}
	s.counted.with(func(c counts) { taken.addAll(c); clear(c) })
	if len(taken) == 0 {
		return nil
	}
	err := s.write(ctx, taken.store)
	if err != nil {
		s.counted.with(func(c counts) { c.addAll(taken) })
	}
	return err
}
