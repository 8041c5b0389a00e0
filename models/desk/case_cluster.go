package desk

import (
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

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

// clusterPairs turns the pairs into matches, and groups the open ones. The match of two orders that were
// both kept is closed from the start. It is in no case, but it keeps a chain of copies connected for withdraw.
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

// keptBefore returns those of the orders that an agent has kept.
func keptBefore(q *gorm.DB, ids []models.OrderID) (map[models.OrderID]bool, error) {
	kept := map[models.OrderID]bool{}
	for some := range slices.Chunk(ids, idsAtOnce) {
		var found []models.OrderID
		err := q.Model(&models.OrderEvent{}).Where("order_id IN ? AND action IN ?", some, []models.Action{models.ActionKept, models.ActionNotReturned}).
			Pluck("order_id", &found).Error
		if err != nil {
			return nil, err
		}
		for _, id := range found {
			kept[id] = true
		}
	}
	return kept, nil
}
