package matchindex

import (
	"bytes"
	"database/sql"
	"slices"

	"gorm.io/gorm"

	"oneorder/models"
	"oneorder/models/db"
)

// Texts is one of the tables that a search reads.
type Texts string

// The tables of texts.
const (
	Names  Texts = "match_names"
	Phones Texts = "match_phones"
)

// Query lists the ways in which a line can match. One way is some texts that the line must all hold.
// No way and no text may be empty.
type Query [][][]byte

// Matches reports whether a line matches in any of the ways.
func (q Query) Matches(line []byte) bool {
	return slices.ContainsFunc(q, func(texts [][]byte) bool { return holdsAll(line, texts) })
}

func holdsAll(line []byte, texts [][]byte) bool {
	return !slices.ContainsFunc(texts, func(text []byte) bool { return !bytes.Contains(line, text) })
}

// Find returns filed orders below the given ID whose line matches, in no order. It stops reading once
// it has enough, and those that it has are then the newest.
//
// The lines are searched here and not in SQL, which could only say that a page holds each of two
// words. Every page holds "john" and "mary", though no line holds both.
func (t Texts) Find(q *gorm.DB, query Query, below models.OrderID, enough int) (ids []models.OrderID, err error) {
	page := PageOf(below-1) + 1
	for more := true; more && len(ids) < enough; {
		var lines sql.RawBytes
		more = false
		err := db.Run(q, db.Bulk{
			SQL:    "SELECT page, lines FROM " + string(t) + " WHERE page < $1 ORDER BY page DESC LIMIT " + pagesAtOnce,
			Values: []any{page}, Into: []any{&page, &lines},
			Each: func() {
				more = true
				if len(ids) < enough {
					ids = append(ids, query.onPage(lines, FirstOf(page), below)...)
				}
			},
		})
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// onPage jumps from one place that has a way's first text to the next, and looks only at those lines.
func (q Query) onPage(lines []byte, first, below models.OrderID) (ids []models.OrderID) {
	newline := []byte{'\n'}
	for _, texts := range q {
		id := first
		for rest := lines; ; id++ {
			at := bytes.Index(rest, texts[0])
			if at < 0 {
				break
			}
			start := bytes.LastIndexByte(rest[:at], '\n') + 1
			id += models.OrderID(bytes.Count(rest[:start], newline))
			var line []byte
			line, rest, _ = bytes.Cut(rest[start:], newline)
			if id < below && holdsAll(line, texts[1:]) {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
