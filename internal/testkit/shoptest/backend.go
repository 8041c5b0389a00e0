// Package shoptest starts whole shops for tests, and breaks them from outside as the lab does.
package shoptest

import (
	"database/sql"
	"log/slog"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/driver/postgres"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"oneorder/internal/clock"
	"oneorder/models"
	"oneorder/models/db"
)

// Backend is a database and a Redis to test on.
type Backend struct {
	Name        string
	RedisURL    string
	NewDatabase func() (url string, err error) // nil for SQLite
}

// Embedded is what needs nothing installed.
func Embedded() Backend { return Backend{Name: "sqlite+embedded"} }

// OnEachBackend runs a test on Embedded, and under the tag "integration" also on PostgreSQL with a real Redis.
func OnEachBackend(t *testing.T, test func(*testing.T, Backend)) {
	t.Parallel()
	for _, backend := range backends(t) {
		t.Run(backend.Name, func(t *testing.T) { test(t, backend) })
	}
}

// Database returns the options of a new, empty database.
func (b Backend) Database(t testing.TB) models.Options {
	opts := models.Options{Dir: t.TempDir(), Clock: new(clock.Wall), Log: slog.New(slog.DiscardHandler)}
	if b.NewDatabase != nil {
		var err error
		opts.URL, err = b.NewDatabase()
		require.NoError(t, err)
	}
	return opts
}

// DB is an operator's own connection to a shop's database.
type DB struct {
	t  testing.TB
	db *gorm.DB
}

// Connect opens one until the test ends.
func Connect(t testing.TB, opts models.Options) DB {
	dialector := sqlite.New(sqlite.Config{
		DriverName: db.SQLiteDriver, DSN: filepath.Join(opts.Dir, db.FileName) + "?_busy_timeout=7000",
	})
	if opts.URL != "" {
		dialector = postgres.Open(opts.URL)
	}
	db, err := gorm.Open(dialector, &gorm.Config{Logger: logger.Discard})
	require.NoError(t, err)
	d := DB{t, db}
	t.Cleanup(func() { require.NoError(t, d.Pool().Close()) })
	return d
}

// Pool is for statements that may fail.
func (d DB) Pool() *sql.DB {
	pool, err := d.db.DB()
	require.NoError(d.t, err)
	return pool
}

// Exec runs a statement.
func (d DB) Exec(statement string, args ...any) {
	d.t.Helper()
	require.NoError(d.t, d.db.Exec(statement, args...).Error)
}

// Int returns a query's one number.
func (d DB) Int(query string, args ...any) (n int) {
	d.t.Helper()
	require.NoError(d.t, d.db.Raw(query, args...).Row().Scan(&n))
	return n
}

// Strings returns a query's one column.
func (d DB) Strings(query string, args ...any) (column []string) {
	d.t.Helper()
	require.NoError(d.t, d.db.Raw(query, args...).Scan(&column).Error)
	return column
}

// Orders counts all orders.
func (d DB) Orders() int { return d.Int("SELECT count(*) FROM orders") }

// Statuses lists the status of each order, oldest first.
func (d DB) Statuses() []string { return d.Strings("SELECT status FROM orders ORDER BY id") }

// Stock is that of one product.
func (d DB) Stock(sku string) int { return d.Int("SELECT stock FROM products WHERE sku = ?", sku) }

// SetStock sets it.
func (d DB) SetStock(sku string, stock int) {
	d.Exec("UPDATE products SET stock = ? WHERE sku = ?", stock, sku)
}

// Units is the stock plus the goods of orders that have not come back. No sale or cancellation changes it.
func (d DB) Units(sku string) int {
	return d.Int(`SELECT stock + (SELECT coalesce(sum(quantity), 0) FROM order_lines JOIN orders ON id = order_id
		WHERE sku = products.sku AND status IN ('placed', 'shipped')) FROM products WHERE sku = ?`, sku)
}
