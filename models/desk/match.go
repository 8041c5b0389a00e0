package desk

import (
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
)

// Match is two orders that may be one purchase. Each of the two waits until an agent has ruled on it, and
// the match is open while either does. An order that an agent has kept never waits again unless it is
// linked by hand, so a later arrival cannot pull it back in.
type Match struct {
	Later                    models.OrderID `gorm:"primaryKey;autoIncrement:false"`
	Earlier                  models.OrderID `gorm:"primaryKey;autoIncrement:false"`
	CaseID                   models.CaseID
	Reasons                  Reasons
	Deliberate               bool // the shopper knew of the earlier order, so neither is held
	LaterWaits, EarlierWaits bool
}

// isOpen is the SQL for Match.Open. It is spelt as in the index matches_open.
const isOpen = "(later_waits OR earlier_waits)"

// Open reports whether either order still waits.
func (m Match) Open() bool { return m.LaterWaits || m.EarlierWaits }

func (m Match) waitsFor(id models.OrderID) bool {
	return m.Later == id && m.LaterWaits || m.Earlier == id && m.EarlierWaits
}

func (m Match) joins(a, b models.OrderID) bool { return m.Earlier == min(a, b) && m.Later == max(a, b) }

// matchesOf returns the matches, open or not, that any of the orders is in.
func matchesOf(q *gorm.DB, ids []models.OrderID) (matches []Match, err error) {
	for some := range slices.Chunk(ids, idsAtOnce) {
		var found []Match
		if err := q.Order("later, earlier").Find(&found, "later IN ? OR earlier IN ?", some, some).Error; err != nil {
			return nil, err
		}
		matches = append(matches, found...)
	}
	return matches, nil
}

// openMatches is the query for the open matches of a case.
func openMatches(q *gorm.DB, id models.CaseID) *gorm.DB {
	return q.Model(&Match{}).Where("case_id = ? AND "+isOpen, id)
}
