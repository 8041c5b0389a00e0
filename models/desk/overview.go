package desk

import (
	"context"
	"math"
	"strings"
	"time"

	"gorm.io/gorm"

	"oneorder/models"
)

// OverviewDays is the length of the overview's chart.
const OverviewDays = 14

// Overview is the desk's figures since the shop opened, and by day for the last two weeks.
type Overview struct {
	Totals     map[Tally]Amount
	Stopped    int64 // purchases with a repeat, and duplicates at the desk
	SavedCents int64 // without TestCents
	TestCents  int64 // the value of the avoided orders that are in test money
	OpenCases  int64
	Earlier    EarlierCounts
	Zone       *time.Location
	Days       [OverviewDays]DayFigures // oldest first
}

// EarlierCounts is what format 3 stored. It counted every submission and kept no record of whose it
// was, so these cannot be added to figures that count each purchase once.
type EarlierCounts struct{ Repeats, Questions, Cents int64 }

// DayFigures is one bar of the chart.
type DayFigures struct {
	Date            time.Time // see dateOf
	Orders, Stopped int64
}

// Overview has its days in the given zone. It reads tallies, purchases and duplicates, never all orders, and writes nothing.
func (d *Desk) Overview(ctx context.Context, zone *time.Location) (Overview, error) {
	d.counted.storing.Lock()
	defer d.counted.storing.Unlock()
	now, noted := d.store.Now(), d.counted.copy()
	o := Overview{Totals: map[Tally]Amount{}, Zone: zone}
	for i := range o.Days {
		o.Days[i].Date = dateOf(now.UTC().In(zone)).AddDate(0, 0, i+1-OverviewDays)
	}
	since := now.Add(-(OverviewDays + 1) * 24 * time.Hour) // the extra day allows for changes of the clocks
	err := d.store.DB.Read(ctx, "reading the overview", func(q *gorm.DB) error {
		// The stored tallies come before the notes. If another instance stores the same facts between
		// the two reads, this view lacks them; the other way round it would count them twice.
		if err := o.readTallies(q, since); err != nil {
			return err
		}
		if err := o.readNotes(q, noted); err != nil {
			return err
		}
		if err := o.readDuplicates(q, since); err != nil {
			return err
		}
		if err := o.setTestMoneyApart(q, noted); err != nil {
			return err
		}
		return q.Model(&Case{}).Where("verdict = ''").Count(&o.OpenCases).Error
	})
	return o, err
}

// readTallies also counts the orders that the checker has yet to tally. It does so in the same statement, so that none counts twice.
func (o *Overview) readTallies(q *gorm.DB, since models.Time) error {
	const unchecked = "FROM orders WHERE id > (SELECT checked_up_to FROM settings)"
	var tallies []storedTally
	err := q.Raw(`SELECT name, CAST(sum(count) AS BIGINT) AS count, CAST(sum(cents) AS BIGINT) AS cents FROM tallies GROUP BY name
		UNION ALL SELECT 'orders', count(*), 0 ` + unchecked).Scan(&tallies).Error
	if err != nil {
		return err
	}
	var hours []quarterHour
	err = q.Raw(`SELECT id, orders, stopped FROM quarter_hours WHERE id >= ?
		UNION ALL SELECT placed_at / ?, count(*), 0 `+unchecked+" GROUP BY 1", quarterOf(since), quarterLength).Scan(&hours).Error
	o.add(tallies, hours)
	return err
}

// readNotes adds what StoreTallies would, so that this instance's overview is never a minute behind.
func (o *Overview) readNotes(q *gorm.DB, noted notes) error {
	if _, err := noted.addSequels(q); err != nil {
		return err
	}
	if err := noted.addDuplicates(q); err != nil {
		return err
	}
	_, difference, err := changesBy(q, noted.sorted())
	o.add(difference.rows())
	return err
}

// addDuplicates takes back the repeats of each duplicate and of the order that was kept instead. Their
// purchase did make a second order, and readDuplicates counts that. This is never stored, for a shopper
// may yet keep the duplicate.
func (n notes) addDuplicates(q *gorm.DB) error {
	// Only a pair with a noted or a stored purchase matters. The lowest noted ID stands in for the list
	// of them all, and "+ 0" keeps the planner on the index of duplicates.
	lowest := PurchaseID(math.MaxInt64)
	for id := range n {
		lowest = min(lowest, id)
	}
	var pairs []struct{ ID, DuplicateOf PurchaseID }
	err := q.Model(&models.Order{}).Where(`duplicate_of <> 0 AND (id + 0 >= ? OR duplicate_of + 0 >= ?
		OR EXISTS (SELECT 1 FROM purchases WHERE purchases.id = orders.id)
		OR EXISTS (SELECT 1 FROM purchases WHERE purchases.id = duplicate_of))`, lowest, lowest).Find(&pairs).Error
	for _, p := range pairs {
		n.add(Purchase{ID: p.ID, Facts: Superseded})
		n.add(Purchase{ID: p.DuplicateOf, Facts: Superseded})
	}
	return err
}

// readDuplicates counts the orders that are duplicates now, each on the day of its latest verdict.
// Each condition is that of a partial index, and "+ 0" keeps the planner on it.
func (o *Overview) readDuplicates(q *gorm.DB, since models.Time) error {
	var all Amount
	err := q.Model(&models.Order{}).Where("duplicate_of <> 0").
		Select("count(*) AS count, CAST(coalesce(sum(total_cents), 0) AS BIGINT) AS cents").Scan(&all).Error
	if err != nil {
		return err
	}
	o.Totals[TallyDesk] = all
	o.Stopped += all.Count
	o.SavedCents += all.Cents

	verdicts := q.Model(&models.OrderEvent{}).Select("max(at) AS at").Where("action IN ('duplicate', 'return-due') AND at >= ?", since).
		Where("EXISTS (SELECT 1 FROM orders WHERE orders.id = order_id AND duplicate_of <> 0)").Group("order_id + 0")
	var hours []quarterHour
	err = q.Raw("SELECT at / ? AS id, count(*) AS stopped FROM (?) AS verdicts GROUP BY 1", quarterLength, verdicts).Scan(&hours).Error
	o.add(nil, hours)
	return err
}

func (o *Overview) add(tallies []storedTally, hours []quarterHour) {
	for _, t := range tallies {
		o.addTally(t.Name, t.Amount)
	}
	for _, hour := range hours {
		day := dateOf(hour.ID.start().In(o.Zone)).Sub(o.Days[0].Date) / (24 * time.Hour)
		if day >= 0 && day < OverviewDays {
			o.Days[day].Orders += hour.Orders
			o.Days[day].Stopped += hour.Stopped
		}
	}
}

func (o *Overview) addTally(name Tally, amount Amount) {
	o.Totals[name] = o.Totals[name].plus(amount)
	switch {
	case name.countsRepeats():
		o.Stopped += amount.Count
	case name == TallySaved:
		o.SavedCents += amount.Cents

	// The remaining names are those of format 3.
	case name == "asked":
		o.Earlier.Questions += amount.Count
	case name == "kept-first":
		o.Earlier.Cents += amount.Cents
	case name != TallyDesk && strings.HasPrefix(string(name), "stopped-"):
		o.Earlier.Repeats += amount.Count
		o.Earlier.Cents += amount.Cents
	}
}

// dateOf returns the date on the local calendar, as that date's midnight in UTC. Two of these are
// whole days apart, even where a local day has 23 hours or no midnight.
func dateOf(local time.Time) time.Time {
	year, month, day := local.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}
