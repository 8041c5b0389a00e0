// Package work is what the peer and the host of once both do for an order: GORM's prepared statements
// on SQLite, with OneOrder's settings. It checks no field, and has no index but its primary keys.
package work

import (
	"cmp"
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"slices"

	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	shopdb "oneorder/models/db"
)

type product struct {
	SKU        string `gorm:"primaryKey"`
	PriceCents int64
	Stock      int
}

// Order is the body of a request.
type Order struct {
	ID         int64       `json:"-"`
	Lines      []orderLine `json:"lines" gorm:"-"`
	Name       string      `json:"name"`
	Phone      string      `json:"phone"`
	Country    string      `json:"country"`
	Address    string      `json:"address"`
	TotalCents int64       `json:"-"`
}

type orderLine struct {
	OrderID    int64  `json:"-"`
	SKU        string `json:"sku"`
	Quantity   int    `json:"quantity"`
	PriceCents int64  `json:"price_cents"`
}

// Receipt is the body of the reply.
func (o *Order) Receipt() map[string]any {
	return map[string]any{"number": o.ID, "total_cents": o.TotalCents, "lines": o.Lines}
}

// Save takes the stock and stores the order. It returns sql.ErrNoRows if a product is sold out.
func (o *Order) Save(tx *gorm.DB) error {
	for i := range o.Lines {
		line := &o.Lines[i]
		err := tx.Raw("UPDATE products SET stock = stock - ? WHERE sku = ? AND stock >= ? RETURNING price_cents",
			line.Quantity, line.SKU, line.Quantity).Row().Scan(&line.PriceCents)
		if err != nil {
			return err
		}
		o.TotalCents += line.PriceCents * int64(line.Quantity)
	}
	if err := tx.Create(o).Error; err != nil {
		return err
	}
	for i := range o.Lines {
		o.Lines[i].OrderID = o.ID
	}
	return tx.Create(&o.Lines).Error
}

// Open makes the database, with a pool of so many connections.
func Open(dir string, connections int) (*gorm.DB, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	pool, err := sql.Open(shopdb.SQLiteDriver, filepath.Join(dir, shopdb.FileName)+"?"+shopdb.SQLiteSettings)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	if err := tune(pool, connections); err != nil {
		return nil, err
	}
	db, err := gorm.Open(sqlite.New(sqlite.Config{Conn: pool}), &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true, PrepareStmt: true})
	if err != nil {
		return nil, err
	}
	return db, cmp.Or(db.AutoMigrate(product{}, Order{}, orderLine{}), prepare(db))
}

// tune holds all the connections at once, so that it reaches each of them.
func tune(pool *sql.DB, connections int) error {
	for range connections {
		conn, err := pool.Conn(context.Background())
		if err != nil {
			return err
		}
		defer conn.Close()
		if _, err := conn.ExecContext(context.Background(), shopdb.SQLiteTuning); err != nil {
			return err
		}
	}
	return nil
}

// prepare runs each statement once outside a transaction. GORM prepares one that it first meets
// inside a transaction again in every other.
func prepare(db *gorm.DB) error {
	err := db.Create(&product{SKU: "x", Stock: 1}).Error
	for _, lines := range []int{1, 50} {
		err = cmp.Or(err, (&Order{Lines: slices.Repeat([]orderLine{{SKU: "x"}}, lines)}).Save(db))
	}
	return cmp.Or(err, db.Exec("DELETE FROM orders").Error, db.Exec("DELETE FROM order_lines").Error)
}
