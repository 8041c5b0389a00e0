package desk

import (
	"cmp"
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

// Review must follow every change to an order's status. It closes the matches that leave nothing to
// decide, and with the last of them their case.
func Review(tx *gorm.DB, id models.OrderID, by models.Actor, now models.Time) error {
	matches, err := matchesOf(tx, []models.OrderID{id})
	if err != nil || len(matches) == 0 {
		return err
	}
	order, err := models.OrderIn(tx, id)
	if err != nil {
		return err
	}
	if order.Standing() { // a confirmed repeat leaves nothing to decide once both orders have shipped
		err = closeMatches(tx.Where("deliberate AND NOT EXISTS (?)", unshipped(tx)), id)
	} else {
		err = withdraw(tx, []models.OrderID{id}, matches, by, now)
	}
	if err != nil {
		return err
	}
	return updateCases(tx, []models.OrderID{id}, VerdictMoot, by, now)
}

// unshipped is the subquery for those of a match's two orders that have yet to ship.
func unshipped(tx *gorm.DB) *gorm.DB {
	return tx.Model(&models.Order{}).Select("1").Where("id IN (later, earlier) AND status = ?", models.StatusPlaced)
}

func closeMatches(q *gorm.DB, of ...models.OrderID) error {
	return q.Model(&Match{}).Where("later IN ? OR earlier IN ?", of, of).Select("later_waits", "earlier_waits").Updates(Match{}).Error
}

// withdraw closes the matches of orders that no longer stand. The checker matches an order only with
// the last copy before it, so in a chain A–B–C, A and C have never been compared. They are now: if
// they are suspects too they stay held, and otherwise nothing holds them any more.
func withdraw(tx *gorm.DB, gone []models.OrderID, matches []Match, by models.Actor, now models.Time) error {
	var ids []models.OrderID
	for _, m := range matches {
		ids = append(ids, m.Earlier, m.Later)
	}
	ids = distinct(ids)
	neighbours, err := ordersIn(tx.Where(models.Standing), ids[max(0, len(ids)-idsAtOnce):])
	if err != nil {
		return err
	}
	pairs, err := pairsAmong(tx, neighbours)
	if err != nil {
		return err
	}
	// The new matches come first, so that they find their case through the old ones.
	if err := openCases(tx, pairs, by, now); err != nil {
		return err
	}
	return closeMatches(tx, gone...)
}

// pairsAmong compares each order with the few before it, and leaves out the pairs that are known.
func pairsAmong(tx *gorm.DB, orders []models.Order) (pairs []pair, err error) {
	const lookBack = 2 * CasePageSize
	known, err := matchesOf(tx, models.IDsOf(orders))
	if err != nil {
		return nil, err
	}
	entries, err := entriesOf(tx, orders)
	if err != nil {
		return nil, err
	}
	for i, later := range orders {
		for _, earlier := range orders[max(0, i-lookBack):i] {
			a, b := entries[earlier.ID], entries[later.ID]
			// A shopper who confirmed a repeat of one order has also confirmed it for that order's own earlier copies.
			confirmed := later.RepeatOf == earlier.ID || later.RepeatOf > earlier.ID && later.Fingerprint == earlier.Fingerprint
			p := pair{earlier.ID, later.ID, a.suspicion(b), a.sameCustomer(b) && confirmed}
			settled := p.deliberate && earlier.Status == models.StatusShipped && later.Status == models.StatusShipped
			if p.reasons != 0 && !settled && !slices.ContainsFunc(known, func(m Match) bool { return m.joins(p.earlier, p.later) }) {
				pairs = append(pairs, p)
			}
		}
	}
	return pairs, nil
}

// updateCases brings the open cases of these orders in line with their matches. One that has no open
// match left closes: as duplicates if any of its orders was one, and otherwise with the given verdict.
func updateCases(tx *gorm.DB, of []models.OrderID, otherwise Verdict, by models.Actor, now models.Time) error {
	var cases []Case
	if err := tx.Find(&cases, "verdict = '' AND id IN (?)", tx.Model(&CaseOrder{}).Select("case_id").Where("order_id IN ?", of)).Error; err != nil {
		return err
	}
	for _, c := range cases {
		var reasons []Reasons
		var has struct{ Held, Unshipped bool }
		err := cmp.Or(openMatches(tx, c.ID).Distinct().Pluck("reasons", &reasons).Error,
			tx.Raw("SELECT EXISTS (?) AS held, EXISTS (?) AS unshipped",
				openMatches(tx, c.ID).Where("NOT deliberate"), openMatches(tx, c.ID).Where("EXISTS (?)", unshipped(tx))).Scan(&has).Error)
		if err != nil {
			return err
		}
		c.Held, c.AllShipped, c.ChangedBy = has.Held, !has.Unshipped, by
		if len(reasons) > 0 {
			c.Reasons = 0
			for _, r := range reasons {
				c.Reasons |= r
			}
		} else {
			if c.Verdict, err = verdictOf(tx, c.ID, otherwise); err != nil {
				return err
			}
			c.ClosedAt = now
		}
		if err := tx.Save(&c).Error; err != nil {
			return err
		}
	}
	return nil
}

func verdictOf(tx *gorm.DB, id models.CaseID, otherwise Verdict) (Verdict, error) {
	members := tx.Model(&CaseOrder{}).Select("order_id").Where("case_id = ?", id)
	found := tx.Select("id").Limit(1).Find(&models.Order{}, "duplicate_of <> 0 AND id IN (?)", members)
	if found.RowsAffected > 0 {
		return VerdictDuplicates, found.Error
	}
	return otherwise, found.Error
}
