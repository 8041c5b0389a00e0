package desk

import (
	"gorm.io/gorm"

	"oneorder/models"
)

// Verdict is how a case ended.
type Verdict string

// The verdicts. An open case has none.
const (
	VerdictDuplicates Verdict = "duplicates"
	VerdictDistinct   Verdict = "distinct" // not a duplicate
	VerdictMoot       Verdict = "moot"     // cancellations or shipments left nothing to decide
	VerdictMerged     Verdict = "merged"
)

// Case is a group of matches that are connected through their orders. It is open while any of them is.
// All the open matches of one order are in one case.
type Case struct {
	ID         models.CaseID
	OpenedAt   models.Time
	Reasons    Reasons // of its open matches together, or of the last that were
	Held       bool    // false while the shopper has confirmed every repeat in it
	AllShipped bool
	ChangedBy  models.Actor
	Verdict    Verdict
	ClosedAt   models.Time
	MergedInto models.CaseID
}

// CaseOrder records that an order is or was in a case.
type CaseOrder struct {
	CaseID  models.CaseID
	OrderID models.OrderID
	ByHand  bool
}

// orders lists, oldest first, the orders that wait in an open case, or all that were in a closed one.
func (c Case) orders(q *gorm.DB) (ids []models.OrderID, err error) {
	if c.Verdict != "" {
		err = q.Model(&CaseOrder{}).Where("case_id = ?", c.ID).Order("order_id").Pluck("order_id", &ids).Error
		return ids, err
	}
	err = q.Raw("? UNION ? ORDER BY 1",
		openMatches(q, c.ID).Select("later").Where("later_waits"), openMatches(q, c.ID).Select("earlier").Where("earlier_waits")).Scan(&ids).Error
	return ids, err
}
