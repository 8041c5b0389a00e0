package models

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"
)

// ErrCannotLink refuses a link that would leave nothing to decide.
var ErrCannotLink = errors.New("only two different orders that both stand can be linked")

// Link puts two orders into one case by hand, and returns that case.
func (s *Store) Link(ctx context.Context, a, b OrderID, by Actor) (id CaseID, err error) {
	both := []OrderID{a, b}
	err = s.write(ctx, func(tx *gorm.DB) error {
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
		if err := fileCases(tx, []pair{{earlier: a, later: b, reasons: LinkedByHand}}, by, s.now()); err != nil {
			return err
		}
		if cases, err = openCasesOf(tx, both); err != nil {
			return err
		}
		id = cases[a].ID
		events := []OrderEvent{{0, a, s.now(), by, ActionLinked, id}, {0, b, s.now(), by, ActionLinked, id}}
		if err := tx.Create(events).Error; err != nil {
			return err
		}
		return s.reviewCaseOf(tx, a, by)
	})
	return id, err
}

// cluster is orders that pairs connect, directly or through the open cases that they are in.
type cluster struct {
	into    *cluster // set once it has joined another
	loose   []OrderID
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

// fileCases leaves every pair in one open case, so that five copies are one case.
func fileCases(tx *gorm.DB, pairs []pair, by Actor, now Time) error {
	clusters, err := clusterPairs(tx, pairs)
	if err != nil || len(clusters) == 0 {
		return err
	}
	var lastID CaseID
	if err := tx.Raw("SELECT coalesce(max(id), 0) FROM cases").Row().Scan(&lastID); err != nil {
		return err
	}
	var cases, members []any
	for _, cl := range clusters {
		if len(cl.cases) == 0 {
			lastID++
			cl.cases = []*Case{{ID: lastID, OpenedAt: now}}
		}
		c := slices.MaxFunc(cl.cases, func(a, b *Case) int { return a.Size - b.Size })
		for _, other := range cl.cases {
			if err := c.absorb(tx, other, by, now); err != nil {
				return err
			}
		}
		cases = append(cases, int64(c.ID), int64(c.OpenedAt), int64(c.Reasons|cl.reasons), c.Held || cl.held,
			int64(c.Size+len(cl.loose)), int64(c.Version+1), string(by))
		for _, order := range cl.loose {
			members = append(members, int64(c.ID), int64(order), cl.reasons == LinkedByHand)
		}
	}
	err = bulk{"INSERT INTO cases (id, opened_at, reasons, held, size, version, changed_by, all_shipped) VALUES ",
		"(?, ?, ?, ?, ?, ?, ?, FALSE)",
		` ON CONFLICT (id) DO UPDATE SET opened_at = excluded.opened_at, reasons = excluded.reasons, held = excluded.held,
			size = excluded.size, version = excluded.version, changed_by = excluded.changed_by, all_shipped = FALSE`,
	}.exec(tx, cases)
	if err != nil {
		return err
	}
	return bulk{"INSERT INTO case_orders (case_id, order_id, by_hand) VALUES ", "(?, ?, ?)", ""}.exec(tx, members)
}

func clusterPairs(tx *gorm.DB, pairs []pair) ([]*cluster, error) {
	cases, err := openCasesOf(tx, pairedOrders(pairs))
	if err != nil {
		return nil, err
	}
	var all []*cluster
	byOrder, byCase := map[OrderID]*cluster{}, map[*Case]*cluster{}
	clusterOf := func(id OrderID) *cluster {
		switch c := cases[id]; {
		case byOrder[id] != nil:
		case c == nil:
			byOrder[id] = &cluster{loose: []OrderID{id}}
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
func (c *Case) absorb(tx *gorm.DB, other *Case, by Actor, now Time) error {
	if other == c {
		return nil
	}
	c.OpenedAt, c.Size = min(c.OpenedAt, other.OpenedAt), c.Size+other.Size
	c.Reasons, c.Held = c.Reasons|other.Reasons, c.Held || other.Held
	if err := tx.Exec("UPDATE case_orders SET case_id = ? WHERE case_id = ?", c.ID, other.ID).Error; err != nil {
		return err
	}
	return other.change(tx, by, Case{Verdict: VerdictMerged, MergedInto: c.ID, ClosedAt: now})
}
