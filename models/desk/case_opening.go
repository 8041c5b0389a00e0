package desk

import (
	"cmp"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"oneorder/models"
)

// openCases stores each pair as a match, in the open case of either of its orders or else in a new one.
// So five copies are one case.
func openCases(tx *gorm.DB, pairs []pair, by models.Actor, now models.Time) error {
	const rows = 256
	replace, leave := clause.OnConflict{UpdateAll: true}, clause.OnConflict{DoNothing: true}
	clusters, closed, err := clusterPairs(tx, pairs)
	if err == nil && len(closed) > 0 {
		err = tx.Clauses(leave).CreateInBatches(closed, rows).Error
	}
	if err != nil || len(clusters) == 0 {
		return err
	}
	var last Case
	if err := tx.Select("id").Order("id DESC").Limit(1).Find(&last).Error; err != nil {
		return err
	}
	var cases []Case
	var matches []Match
	var members []CaseOrder
	for _, cl := range clusters {
		c := Case{ID: last.ID + 1, OpenedAt: now}
		if len(cl.cases) == 0 {
			last = c
		} else if c, err = merge(tx, cl.cases, by, now); err != nil {
			return err
		}
		for _, m := range cl.matches {
			m.CaseID, c.Reasons, c.Held = c.ID, c.Reasons|m.Reasons, c.Held || !m.Deliberate
			byHand := m.Reasons&LinkedByHand != 0
			matches, members = append(matches, m), append(members, CaseOrder{c.ID, m.Earlier, byHand}, CaseOrder{c.ID, m.Later, byHand})
		}
		c.ChangedBy, c.AllShipped = by, false
		cases = append(cases, c)
	}
	// An agent may have linked two orders before the checker came to them. The agent's match then stays.
	onKnownMatch := replace
	if by == models.ByChecker {
		onKnownMatch.Where.Exprs = []clause.Expression{gorm.Expr("matches.reasons = ?", Inherited)}
	}
	return cmp.Or(tx.Clauses(replace).CreateInBatches(cases, rows).Error,
		tx.Clauses(onKnownMatch).CreateInBatches(matches, rows).Error, tx.Clauses(leave).CreateInBatches(members, rows).Error)
}

// merge moves the other cases into the oldest, and closes them. The caller stores the one that it returns.
func merge(tx *gorm.DB, ids []models.CaseID, by models.Actor, now models.Time) (c Case, err error) {
	if err := tx.Take(&c, slices.Min(ids)).Error; err != nil {
		return c, err
	}
	for _, id := range ids {
		if id == c.ID {
			continue
		}
		var other Case
		if err := tx.Take(&other, id).Error; err != nil {
			return c, err
		}
		c.Reasons, c.Held = c.Reasons|other.Reasons, c.Held || other.Held
		inBoth := tx.Select("1").Table("case_orders AS kept").Where("kept.case_id = ? AND kept.order_id = case_orders.order_id", c.ID)
		err := cmp.Or(
			tx.Model(&CaseOrder{}).Where("case_id = ? AND NOT EXISTS (?)", id, inBoth).Update("case_id", c.ID).Error,
			openMatches(tx, id).Update("case_id", c.ID).Error,
			tx.Model(&other).Updates(Case{Verdict: VerdictMerged, MergedInto: c.ID, ClosedAt: now, ChangedBy: by}).Error)
		if err != nil {
			return c, err
		}
	}
	return c, nil
}
