package desk

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"oneorder/models"
)

// ErrCannotLink refuses a link that would leave nothing to decide.
var ErrCannotLink = errors.New("only two different orders that both stand can be linked")

// Link puts two orders into one case by hand, and returns that case.
func (d *Desk) Link(ctx context.Context, a, b models.OrderID, by models.Actor) (id models.CaseID, err error) {
	both := []models.OrderID{a, b}
	err = d.store.DB.Write(ctx, "linking two orders", func(tx *gorm.DB) error {
		if stand, err := standingOrders(tx, both); err != nil {
			return err
		} else if len(stand) != 2 {
			return ErrCannotLink
		}
		cases, err := openCasesOf(tx, both)
		if err != nil {
			return err
		} else if c := cases[a]; c != nil && c == cases[b] && c.Held {
			id = c.ID
			return nil
		}
		if err := openCases(tx, []pair{{earlier: a, later: b, reasons: LinkedByHand}}, by, d.store.Now()); err != nil {
			return err
		}
		if cases, err = openCasesOf(tx, both); err != nil {
			return err
		}
		id = cases[a].ID
		if err := models.Record(tx, models.OrderEvent{At: d.store.Now(), Actor: by, Action: models.ActionLinked, CaseID: id}, a, b); err != nil {
			return err
		}
		return Review(tx, a, by, d.store.Now())
	})
	return id, err
}

// cluster is orders that pairs connect, directly or through the open cases that they are in. Clusters
// form a union-find structure: one that has joined another points to it, and root follows those pointers.
type cluster struct {
	into    *cluster // set once it has joined another
	loose   []models.OrderID
	cases   []*Case
	reasons Reasons
	held    bool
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
	if len(c.loose)+len(c.cases) < len(other.loose)+len(other.cases) {
		return other.join(c)
	}
	other.into = c
	c.loose, c.cases = append(c.loose, other.loose...), append(c.cases, other.cases...)
	c.reasons, c.held = c.reasons|other.reasons, c.held || other.held
	return c
}

// openCases leaves every pair in one open case, so that five copies are one case.
func openCases(tx *gorm.DB, pairs []pair, by models.Actor, now models.Time) error {
	clusters, err := clusterPairs(tx, pairs)
	if err != nil || len(clusters) == 0 {
		return err
	}
	var last Case
	if err := tx.Select("id").Order("id DESC").Limit(1).Find(&last).Error; err != nil {
		return err
	}
	var cases []*Case
	var members []CaseOrder
	for _, cl := range clusters {
		if len(cl.cases) == 0 {
			last.ID++
			cl.cases = []*Case{{ID: last.ID, OpenedAt: now}}
		}
		c := slices.MaxFunc(cl.cases, func(a, b *Case) int { return a.Size - b.Size })
		for _, other := range cl.cases {
			if err := c.absorb(tx, other, by, now); err != nil {
				return err
			}
		}
		c.Reasons, c.Held, c.Size = c.Reasons|cl.reasons, c.Held || cl.held, c.Size+len(cl.loose)
		c.Version, c.ChangedBy, c.AllShipped = c.Version+1, by, false
		cases = append(cases, c)
		for _, order := range cl.loose {
			members = append(members, CaseOrder{c.ID, order, cl.reasons == LinkedByHand})
		}
	}
	if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(cases, 256).Error; err != nil {
		return err
	}
	return tx.CreateInBatches(members, 256).Error
}

func clusterPairs(tx *gorm.DB, pairs []pair) ([]*cluster, error) {
	cases, err := openCasesOf(tx, pairedOrders(pairs))
	if err != nil {
		return nil, err
	}
	var all []*cluster
	byOrder, byCase := map[models.OrderID]*cluster{}, map[*Case]*cluster{}
	clusterOf := func(id models.OrderID) *cluster {
		switch c := cases[id]; {
		case byOrder[id] != nil:
		case c == nil:
			byOrder[id] = &cluster{loose: []models.OrderID{id}}
			all = append(all, byOrder[id])
		case byCase[c] == nil:
			byCase[c] = &cluster{cases: []*Case{c}}
			all = append(all, byCase[c])
			fallthrough
		default:
			byOrder[id] = byCase[c]
		}
		return byOrder[id].root()
	}
	for _, p := range pairs {
		joined := clusterOf(p.earlier).join(clusterOf(p.later))
		joined.reasons, joined.held = joined.reasons|p.reasons, joined.held || !p.deliberate
	}
	return slices.DeleteFunc(all, func(c *cluster) bool { return c.into != nil }), nil
}

// absorb moves another case's orders into c, and closes that case. The caller stores c.
func (c *Case) absorb(tx *gorm.DB, other *Case, by models.Actor, now models.Time) error {
	if other == c {
		return nil
	}
	c.OpenedAt, c.Size = min(c.OpenedAt, other.OpenedAt), c.Size+other.Size
	c.Reasons, c.Held = c.Reasons|other.Reasons, c.Held || other.Held
	if err := tx.Model(&CaseOrder{}).Where("case_id = ?", other.ID).Update("case_id", c.ID).Error; err != nil {
		return err
	}
	return other.change(tx, by, Case{Verdict: VerdictMerged, MergedInto: c.ID, ClosedAt: now})
}
