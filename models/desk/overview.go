package desk

import (
	"context"
	"strings"

	"gorm.io/gorm"
)

// OverviewDays is the length of the overview's chart.
const OverviewDays = 14

// Overview is the desk's figures since the shop opened, and by day for the last two weeks.
type Overview struct {
	Totals    map[Tally]Amount
	Stopped   Amount // all the "stopped" tallies
	OpenCases int64
	Days      [OverviewDays]DayFigures // oldest first
}

// DayFigures is one bar of the chart.
type DayFigures struct {
	Day             Day
	Orders, Stopped int64
}

// Overview reads tallies, not orders, so its cost does not grow with the shop.
func (d *Desk) Overview(ctx context.Context) (Overview, error) {
	d.counted.storing.Lock()
	defer d.counted.storing.Unlock()
	all, o := counts{}, Overview{Totals: map[Tally]Amount{}}
	d.counted.with(all.addAll)
	err := d.store.DB.Read(ctx, "reading the overview", func(q *gorm.DB) error {
		// Orders are tallied as they are checked. One statement counts the rest, so that none counts twice.
		var rows []storedTally
		err := q.Raw(`SELECT day, name, count, cents FROM tallies UNION ALL
			SELECT CAST(? AS BIGINT), 'orders', count(*), 0 FROM orders WHERE id > (SELECT checked_up_to FROM settings)`,
			d.store.Now()/dayLength).Scan(&rows).Error
		if err != nil {
			return err
		}
		for _, row := range rows {
			all.add(row.Day.Start(), row.Name, row.Count, row.Cents)
		}
		return q.Model(&Case{}).Where("verdict = ''").Count(&o.OpenCases).Error
	})

	first := Day(d.store.Now()/dayLength) - OverviewDays + 1
	for i := range o.Days {
		o.Days[i].Day = first + Day(i)
	}
	for key, amount := range all {
		day := new(DayFigures)
		if i := key.day - first; i >= 0 && i < OverviewDays {
			day = &o.Days[i]
		}
		o.Totals[key.name] = o.Totals[key.name].plus(amount)
		if key.name == TallyOrders {
			day.Orders += amount.Count
		} else if strings.HasPrefix(string(key.name), "stopped") {
			day.Stopped += amount.Count
			o.Stopped = o.Stopped.plus(amount)
		}
	}
	return o, err
}
