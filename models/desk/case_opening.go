package desk

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"oneorder/models"
)

// ErrCannotLink refuses a link that would leave nothing to decide.
var ErrCannotLink = errors.New("only two different orders that both stand can be linked")

// Link matches two orders by hand, and returns their case. Both wait then, even if they were kept before.
func (d *Desk) Link(ctx context.Context, a, b models.OrderID, by models.Actor) (id models.CaseID, err error) {
	p := pair{earlier: min(a, b), later: max(a, b), reasons: LinkedByHand}
	both := []models.OrderID{a, b}
	err = d.store.DB.Write(ctx, "linking two orders", func(tx *gorm.DB) error {
		if stand, err := allStand(tx, both); err != nil {
			return err
		} else if !stand {
			return ErrCannotLink
		}
		var m Match
		ofBoth := tx.Where("later = ? AND earlier = ?", p.later, p.earlier).Session(&gorm.Session{})
		if err := ofBoth.Find(&m).Error; err != nil || m.LaterWaits && m.EarlierWaits && !m.Deliberate && m.Reasons&LinkedByHand != 0 {
			id = m.CaseID
			return err
		}
		p.reasons |= m.Reasons
		event := models.OrderEvent{At: d.store.Now(), Actor: by, Action: models.ActionLinked}
		if err := cmp.Or(openCases(tx, []pair{p}, by, event.At), ofBoth.Take(&m).Error); err != nil {
			return err
		}
		id, event.CaseID = m.CaseID, m.CaseID
		if err := models.Record(tx, event, a, b); err != nil {
			return err
		}
		return updateCases(tx, both, VerdictMoot, by, event.At)
	})
	return id, err
}

// cluster is orders that pairs connect, directly or through the open cases that they are in. Clusters
// form a union-find structure: one that has joined another points to it, and root follows those pointers.
type cluster struct {
	into    *cluster // set once it has joined another
	matches []Match
	cases   []models.CaseID
}

func (c *cluster) root() *cluster {
	for c.into != nil {
		c = c.into
	}
	return c
}

// join moves the smaller cluster into the larger, which keeps the whole job near linear.
func (c *cluster) join(other *cluster) *cluster {
	if c == other {
		return c
	}
	if len(c.matches) < len(other.matches) {
		return other.join(c)
	}
	other.into = c
	c.matches, c.cases = append(c.matches, other.matches...), append(c.cases, other.cases...)
	return c
}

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

// clusterPairs also returns the matches of two orders that were both kept. Those are in no case, but they
// keep a chain of copies connected for withdraw.
func clusterPairs(tx *gorm.DB, pairs []pair) (all []*cluster, closed []Match, err error) {
	ids := pairedOrders(pairs)
	kept, err := keptBefore(tx, ids)
	if err != nil {
		return nil, nil, err
	}
	known, err := matchesOf(tx, ids)
	if err != nil {
		return nil, nil, err
	}
	byOrder, byCase := map[models.OrderID]*cluster{}, map[models.CaseID]*cluster{}
	for _, m := range slices.DeleteFunc(known, func(m Match) bool { return !m.Open() }) {
		if byCase[m.CaseID] == nil {
			byCase[m.CaseID] = &cluster{cases: []models.CaseID{m.CaseID}}
			all = append(all, byCase[m.CaseID])
		}
		byOrder[m.Earlier], byOrder[m.Later] = byCase[m.CaseID], byCase[m.CaseID]
	}
	clusterOf := func(id models.OrderID) *cluster {
		if byOrder[id] == nil {
			byOrder[id] = new(cluster)
			all = append(all, byOrder[id])
		}
		return byOrder[id].root()
	}
	for _, p := range pairs {
		byHand := p.reasons&LinkedByHand != 0
		m := Match{
			Later: p.later, Earlier: p.earlier, Reasons: p.reasons, Deliberate: p.deliberate,
			LaterWaits: byHand || !kept[p.later], EarlierWaits: byHand || !kept[p.earlier],
		}
		if m.Open() {
			joined := clusterOf(p.earlier).join(clusterOf(p.later))
			joined.matches = append(joined.matches, m)
		} else {
			closed = append(closed, m)
		}
	}
	return slices.DeleteFunc(all, func(c *cluster) bool { return c.into != nil || c.matches == nil }), closed, nil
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
