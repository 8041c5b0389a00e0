package desk

import (
	"context"
	"sync"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"oneorder/models"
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
	TallyConstraint   Tally = "stopped-constraint"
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
func (d Day) Start() models.Time { return models.Time(d * dayLength) }

type dayTally struct {
	day  Day
	name Tally
}

type counts map[dayTally]Amount

func (c counts) add(at models.Time, name Tally, count, cents int64) {
	key := dayTally{Day(at / dayLength), name}
	c[key] = c[key].plus(Amount{count, cents})
}

func (c counts) addAll(other counts) {
	for key, amount := range other {
		c.add(key.day.Start(), key.name, amount.Count, amount.Cents)
	}
}

// storedTally is a row of the table tallies.
type storedTally struct {
	Day  Day
	Name Tally
	Amount
}

func (c counts) store(tx *gorm.DB) error {
	var rows []storedTally
	for key, amount := range c {
		rows = append(rows, storedTally{key.day, key.name, amount})
	}
	return tx.Table("tallies").Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "day"}, {Name: "name"}},
		DoUpdates: clause.Set{
			{Column: clause.Column{Name: "count"}, Value: gorm.Expr("tallies.count + excluded.count")},
			{Column: clause.Column{Name: "cents"}, Value: gorm.Expr("tallies.cents + excluded.cents")},
		},
	}).CreateInBatches(rows, 256).Error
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

// Count notes one event in memory, because a repeat must not cost a write. The shop stores the
// counts each minute, and Close does; a crash loses the rest.
func (d *Desk) Count(name Tally, cents int64) {
	now := d.store.Now()
	d.counted.with(func(c counts) { c.add(now, name, 1, cents) })
}

// StoreTallies writes what Count has noted, if anything.
func (d *Desk) StoreTallies(ctx context.Context) error {
	d.counted.storing.Lock()
	defer d.counted.storing.Unlock()
	taken := counts{}
	d.counted.with(func(c counts) { taken.addAll(c); clear(c) })
	if len(taken) == 0 {
		return nil
	}
	err := d.store.DB.Write(ctx, "storing tallies", taken.store)
	if err != nil {
		d.counted.with(func(c counts) { c.addAll(taken) })
	}
	return err
}
