//go:build cgo

package db

import "gorm.io/driver/sqlite"

// SQLiteDriver is the database/sql driver of this build.
const SQLiteDriver = sqlite.DriverName
