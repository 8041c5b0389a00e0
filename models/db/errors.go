package db

import (
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// IsDuplicate reports whether a unique index refused a row. GORM can translate that error, but not
// that of the SQLite driver which is written in Go. Both drivers pass SQLite's own words on.
func IsDuplicate(err error) bool {
	return postgresCode(err) == "23505" || err != nil && strings.Contains(err.Error(), "UNIQUE constraint failed")
}

// IsDiskFull reports whether PostgreSQL could not make a table larger. Small changes may still succeed then.
func IsDiskFull(err error) bool { return postgresCode(err) == "53100" }

func postgresCode(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}
