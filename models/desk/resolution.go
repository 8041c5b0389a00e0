package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

// ErrKeepsNone refuses a resolution that would leave the shopper with nothing.
var ErrKeepsNone = errors.New("the orders to keep must be one or more that stand in the case")

// Resolution is an agent's decision on a case, as it was at one version.
type Resolution struct {
	Case    models.CaseID
	Version int
	KeepAll bool // not a duplicate
	Keep    []models.OrderID
	Shown   []models.OrderID // those on the agent's page
	By      models.Actor
}

// Resolve closes a case. The standing orders that are not kept are cancelled as duplicates, or
// asked back if they have shipped. Of two resolutions of one version only the first counts, so two
// agents never cancel both orders; the same resolution sent again does nothing.
func (d *Desk) Resolve(ctx context.Context, r Resolution) error {
	r.Keep = slices.Compact(slices.Sorted(slices.Values(r.Keep)))
	if r.KeepAll {
		r.Keep = nil
	}
	closed := Case{Verdict: VerdictDistinct, Kept: fmt.Sprint(r.Keep), ClosedAt: d.store.Now()}
	event := models.OrderEvent{At: closed.ClosedAt, Actor: r.By, CaseID: r.Case}
	return d.store.DB.Write(ctx, "resolving a case", func(tx *gorm.DB) error {
		var c Case
		switch err := tx.Take(&c, "id = ?", r.Case).Error; {
		case err != nil:
			return err
		case c.Verdict != "" && c.ChangedBy == r.By && c.Kept == closed.Kept:
			return nil
		case c.Verdict != "" || c.Version != r.Version:
			return models.ErrStale
		}
		kept, copies, err := r.sort(tx)
		if err != nil {
			return err
		}
		if len(copies) > 0 {
			closed.Verdict = VerdictDuplicates
			if err := dropCopies(tx, models.Change{OrderEvent: event, DuplicateOf: r.Keep[0]}, copies); err != nil {
				return err
			}
		}
		event.Action = models.ActionKept
		if err := models.Record(tx, event, kept...); err != nil {
			return err
		}
		return c.change(tx, r.By, closed)
	})
}

// member is a standing order of a case.
type member struct {
	ID         models.OrderID
	Status     models.Status
	TotalCents int64
}

// sort divides the case's standing orders. One that someone has vouched for is a copy only if the agent had it on the screen.
func (r Resolution) sort(tx *gorm.DB) (kept []models.OrderID, copies []member, err error) {
	var members []member
	if err := standingIn(tx, r.Case).Find(&members).Error; err != nil {
		return nil, nil, err
	}
	vouched, err := vouchedIn(tx, r.Case)
	if err != nil {
		return nil, nil, err
	}
	chosen := 0
	for _, m := range members {
		_, ticked := slices.BinarySearch(r.Keep, m.ID)
		_, safe := slices.BinarySearch(vouched, m.ID)
		if ticked {
			chosen++
		}
		if r.KeepAll || ticked || safe && !slices.Contains(r.Shown, m.ID) {
			kept = append(kept, m.ID)
		} else {
			copies = append(copies, m)
		}
	}
	if !r.KeepAll && (chosen == 0 || chosen != len(r.Keep)) {
		return nil, nil, ErrKeepsNone
	}
	return kept, copies, nil
}

func dropCopies(tx *gorm.DB, change models.Change, copies []member) error {
	saved, byStatus := counts{}, map[models.Status][]models.OrderID{}
	for _, m := range copies {
		saved.add(change.At, TallyDesk, 1, m.TotalCents)
		byStatus[m.Status] = append(byStatus[m.Status], m.ID)
	}
	change.Action = models.ActionDuplicate
	if err := models.Advance(tx, change, byStatus[models.StatusPlaced]...); err != nil {
		return err
	}
	change.Action = models.ActionReturnDue
	if err := models.Advance(tx, change, byStatus[models.StatusShipped]...); err != nil {
		return err
	}
	return saved.store(tx)
}
