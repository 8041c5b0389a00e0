package models

import (
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// The helpers here serve the paths that run for every order, where GORM's reflection would cost
// more than the statement.

// eachRow scans each row into the same variables, and calls got after each.
func eachRow(query *gorm.DB, got func(), into ...any) error {
	rows, err := query.Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		got()
	}
	return rows.Err()
}

func column[T any](query *gorm.DB) ([]T, error) {
	var values []T
	var value T
	err := eachRow(query, func() { values = append(values, value) }, &value)
	return values, err
}

// bulk is a statement over many rows: head, then row once for each, then tail.
type bulk struct{ head, row, tail string }

// bulkRows keeps the statements few enough to stay prepared, and far below any limit on variables.
const bulkRows = 32

// chunks calls run with each statement and its share of the values.
func (b bulk) chunks(values []any, run func(statement) error) error {
	width := strings.Count(b.row, "?")
	for chunk := range slices.Chunk(values, bulkRows*width) {
		text := b.head + strings.Repeat(b.row+", ", len(chunk)/width-1) + b.row + b.tail
		if err := run(statement{SQL: text, Vars: chunk}); err != nil {
			return err
		}
	}
	return nil
}

func (b bulk) exec(db *gorm.DB, values []any) error {
	return b.chunks(values, func(s statement) error { return db.Exec("?", s).Error })
}

func (b bulk) eachRow(db *gorm.DB, values []any, got func(), into ...any) error {
	return b.chunks(values, func(s statement) error { return eachRow(db.Raw("?", s), got, into...) })
}

// statement is SQL whose values are all plain. SQLite takes it as it is, with no rewriting of each "?".
type statement clause.Expr

func (s statement) Build(builder clause.Builder) {
	if whole := builder.(*gorm.Statement); whole.Name() == "sqlite" {
		whole.SQL.WriteString(s.SQL)
		whole.Vars = s.Vars
		return
	}
	clause.Expr(s).Build(builder)
}

// idValues returns each ID once, in order, as the values of a bulk statement.
func idValues(ids []OrderID) []any {
	values := make([]any, 0, len(ids))
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		values = append(values, int64(id))
	}
	return values
}
