package db

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"
)

// Bulk is one statement over many rows. It serves the batches of orders and of payments, and the match
// index, where a statement for each row would cost more than all the rest.
//
// The SQL reads the rows from a table named "given":
//
//	Bulk{Given: "sku, sold", Values: []any{"mug", int64(2), "lamp", int64(1)},
//		SQL: "UPDATE products SET stock = stock - sold FROM given WHERE products.sku = given.sku"}
//
// PostgreSQL gets each column as one array. SQLite has no arrays, and gets a list of VALUES.
type Bulk struct {
	Given  string // the names of the columns; empty for a statement that is given no rows
	Values []any  // row after row; each is a string, an int64, a bool or a []byte
	SQL    string

	// For a query: each row of the result is scanned into the same variables, and Each is called after it.
	Into []any
	Each func()
}

// idle reports whether the statement has no rows to work on, and so need not be sent.
func (b Bulk) idle() bool { return b.Given != "" && len(b.Values) == 0 }

func (b Bulk) width() int { return strings.Count(b.Given, ",") + 1 }

type statement struct {
	sql  string
	args []any
}

// withValues cuts the rows into statements that are few enough in kind to stay prepared.
func (b Bulk) withValues() (statements []statement) {
	const rowsAtOnce = 32
	if b.Given == "" {
		return []statement{{b.SQL, b.Values}}
	}
	row := "(?" + strings.Repeat(", ?", b.width()-1) + ")"
	for chunk := range slices.Chunk(b.Values, rowsAtOnce*b.width()) {
		rows := row + strings.Repeat(", "+row, len(chunk)/b.width()-1)
		statements = append(statements, statement{"WITH given (" + b.Given + ") AS (VALUES " + rows + ") " + b.SQL, chunk})
	}
	return statements
}

func (b Bulk) withArrays() statement {
	if b.Given == "" {
		return statement{b.SQL, b.Values}
	}
	arrays, parameters := make([]any, b.width()), make([]string, b.width())
	for i := range arrays {
		var kind string
		switch b.Values[i].(type) {
		case int64:
			kind, arrays[i] = "bigint", column[int64](b.Values[i:], b.width())
		case bool:
			kind, arrays[i] = "boolean", column[bool](b.Values[i:], b.width())
		case []byte:
			kind, arrays[i] = "bytea", column[[]byte](b.Values[i:], b.width())
		default:
			kind, arrays[i] = "text", column[string](b.Values[i:], b.width())
		}
		parameters[i] = fmt.Sprintf("$%d::%s[]", i+1, kind)
	}
	return statement{"WITH given (" + b.Given + ") AS (SELECT * FROM unnest(" + strings.Join(parameters, ", ") + ")) " + b.SQL, arrays}
}

func column[T any](values []any, width int) []T {
	column := make([]T, 0, len(values)/width+1)
	for i := 0; i < len(values); i += width {
		column = append(column, values[i].(T))
	}
	return column
}

// Run sends the statements one after the other, inside a Read or a Write. One that is given no rows
// may have parameters, written $1, $2 and so on in the order in which they first appear.
func Run(q *gorm.DB, all ...Bulk) error {
	for _, b := range all {
		if b.idle() {
			continue
		}
		var statements []statement
		if onPostgres(q) {
			statements = []statement{b.withArrays()}
		} else {
			statements = b.withValues()
		}
		for _, s := range statements {
			if err := b.send(q, s); err != nil {
				return err
			}
		}
	}
	return nil
}

// RunBatch does the work of DB.Batch inside a transaction that is open already.
func RunBatch(tx *gorm.DB, reads []Bulk, decide func() []Bulk) error {
	if err := Run(tx, reads...); err != nil {
		return err
	}
	return Run(tx, decide()...)
}

func (b Bulk) send(q *gorm.DB, s statement) error {
	s.trace(q)
	if b.Into == nil {
		_, err := q.Statement.ConnPool.ExecContext(q.Statement.Context, s.sql, s.args...)
		return err
	}
	result, err := q.Statement.ConnPool.QueryContext(q.Statement.Context, s.sql, s.args...)
	if err != nil {
		return err
	}
	defer result.Close()
	return cmp.Or(b.scan(result), result.Err())
}

// rows is what database/sql and pgx both return.
type rows interface {
	Next() bool
	Scan(into ...any) error
}

func (b Bulk) scan(result rows) error {
	for result.Next() {
		if err := result.Scan(b.Into...); err != nil {
			return err
		}
		if b.Each != nil {
			b.Each()
		}
	}
	return nil
}

// trace shows a statement that does not pass through GORM to GORM's logger.
func (s statement) trace(q *gorm.DB) {
	q.Logger.Trace(q.Statement.Context, time.Time{}, func() (string, int64) { return q.Explain(s.sql, s.args...), 0 }, nil)
}

func onPostgres(q *gorm.DB) bool { return q.Name() == "postgres" }
