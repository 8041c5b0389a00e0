//go:build cgo

package once_test

import "gorm.io/driver/sqlite"

func init() { databases = append(databases, sqliteDatabases(sqlite.DriverName)...) }
