package desk

import (
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"oneorder/models"
)

// Tally names something that the desk's overview counts.
type Tally string

// The tallies. Those named "repeat" count purchases, by the layer that stopped their first repeat.
const (
	TallyOrders       Tally = "orders"
	TallyReceipt      Tally = "repeat-receipt"
	TallyLookUp       Tally = "repeat-look-up"
	TallyLock         Tally = "repeat-lock"
	TallyIndex        Tally = "repeat-index"
	TallyConstraint   Tally = "repeat-constraint"
	TallyRequestID    Tally = "repeat-request-id"
	TallyAsked        Tally = "questions"
	TallyOrderedAgain Tally = "answered-yes"
	TallyKeptFirst    Tally = "answered-no"
	TallySaved        Tally = "saved"
	// TallyDesk is not read from the table: the overview counts the orders that are duplicates now.
	TallyDesk Tally = "stopped-desk"
)

// RepeatTally returns the tally of the repeats that one layer of the checkout stopped.
func RepeatTally(layer string) Tally { return Tally("repeat-" + layer) }

func (t Tally) countsRepeats() bool { return strings.HasPrefix(string(t), "repeat-") }

// Amount is how often something happened, and the value of the orders that it happened to.
type Amount struct{ Count, Cents int64 }

func (a Amount) plus(b Amount) Amount { return Amount{a.Count + b.Count, a.Cents + b.Cents} }

// quarter counts quarter hours since 1970. No time zone has its midnight inside one.
type quarter int64

const (
	quarterLength = 15 * 60 * 1000
	quartersInDay = 24 * 4
)

func quarterOf(at models.Time) quarter { return quarter(at / quarterLength) }

func (q quarter) start() time.Time { return models.Time(q * quarterLength).UTC() }

type quarterTally struct {
	quarter quarter
	name    Tally
}

// counts is a change to the stored tallies. A negative amount takes back what was counted earlier.
type counts map[quarterTally]Amount

func (c counts) add(at models.Time, name Tally, count, cents int64) {
	key := quarterTally{quarterOf(at), name}
	c[key] = c[key].plus(Amount{count, cents})
}

// storedTally is a row of the table tallies. It covers a whole day, so that the totals are a sum of few rows.
type storedTally struct {
	Day  int64 // since 1970, in UTC
	Name Tally
	Amount
}

// quarterHour is a row of the table quarter_hours, from which the chart adds up the days of any time zone.
type quarterHour struct {
	ID              quarter `gorm:"autoIncrement:false"`
	Orders, Stopped int64
}

// rows returns what the counts add to each of the two tables.
func (c counts) rows() (tallies []storedTally, hours []quarterHour) {
	byDay, byQuarter := map[storedTally]Amount{}, map[quarter]quarterHour{}
	for key, amount := range c {
		day := storedTally{Day: int64(key.quarter / quartersInDay), Name: key.name}
		byDay[day] = byDay[day].plus(amount)

		hour := byQuarter[key.quarter]
		switch {
		case key.name == TallyOrders:
			hour.Orders += amount.Count
		case key.name.countsRepeats():
			hour.Stopped += amount.Count
		default:
			continue
		}
		byQuarter[key.quarter] = hour
	}
	for day, amount := range byDay {
		tallies = append(tallies, storedTally{day.Day, day.Name, amount})
	}
	for id, hour := range byQuarter {
		hours = append(hours, quarterHour{id, hour.Orders, hour.Stopped})
	}
	return tallies, hours
}

func (c counts) store(tx *gorm.DB) error {
	tallies, hours := c.rows()
	err := tx.Table("tallies").Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "day"}, {Name: "name"}}, DoUpdates: addTo("tallies", "count", "cents"),
	}).CreateInBatches(tallies, 256).Error
	if err != nil {
		return err
	}
	return tx.Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "id"}}, DoUpdates: addTo("quarter_hours", "orders", "stopped"),
	}).CreateInBatches(hours, 256).Error
}

// addTo makes an insert add to the columns of a row that exists already.
func addTo(table string, columns ...string) (set clause.Set) {
	for _, name := range columns {
		set = append(set, clause.Assignment{Column: clause.Column{Name: name}, Value: gorm.Expr(table + "." + name + " + excluded." + name)})
	}
	return set
}
