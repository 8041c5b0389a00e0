//go:build cgo

package models

import "gorm.io/driver/sqlite"

const sqliteDriver = sqlite.DriverName
