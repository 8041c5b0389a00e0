//go:build !cgo

package db

import _ "modernc.org/sqlite" // SQLite translated to Go, for machines with no C compiler

// SQLiteDriver is the database/sql driver of this build.
const SQLiteDriver = "sqlite"
