// Command peer is the shop to beat: Fiber's idempotency middleware on Redis, and one GORM transaction
// for each order, with OneOrder's SQLite settings. It is made to be fast. It checks no token and no
// field, and has no index but its primary keys.
package main

import (
	"cmp"
	"database/sql"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/goccy/go-json"
	"github.com/gofiber/fiber/v3"
	"github.com/gofiber/fiber/v3/middleware/idempotency"
	"github.com/gofiber/storage/redis/v3"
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

type order struct {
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

func main() {
	address, data, redisURL := flag.String("addr", "", ""), flag.String("data", "", ""), flag.String("redis-url", "", "")
	flag.Parse()
	debug.SetGCPercent(400)
	db, err := open(*data)
	if err != nil {
		log.Fatal(err)
	}

	app := fiber.New(fiber.Config{JSONEncoder: json.Marshal, JSONDecoder: json.Unmarshal, DisableDefaultDate: true})
	app.Get("/healthz", func(fiber.Ctx) error { return nil })
	once := idempotency.New(idempotency.Config{
		KeyHeader: "Idempotency-Key", KeepResponseHeaders: []string{fiber.HeaderContentType},
		Storage: redis.New(redis.Config{URL: *redisURL, PoolSize: 256}),
	})
	app.Post("/api/v1/orders", once, func(c fiber.Ctx) error {
		var o order
		if err := json.Unmarshal(c.Body(), &o); err != nil {
			return fiber.ErrBadRequest
		}
		if err := db.Transaction(o.save); errors.Is(err, sql.ErrNoRows) {
			return fiber.ErrConflict
		} else if err != nil {
			return err
		}
		return c.Status(fiber.StatusCreated).JSON(fiber.Map{"number": o.ID, "total_cents": o.TotalCents, "lines": o.Lines})
	})
	log.Fatal(app.Listen(*address, fiber.ListenConfig{DisableStartupMessage: true}))
}

func (o *order) save(tx *gorm.DB) error {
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

func open(dir string) (*gorm.DB, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	pool, err := sql.Open(shopdb.SQLiteDriver, filepath.Join(dir, shopdb.FileName)+"?"+shopdb.SQLiteSettings)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1) // waiting for the one writer here is faster than SQLite's busy timeout
	db, err := gorm.Open(sqlite.New(sqlite.Config{Conn: pool}), &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true, PrepareStmt: true})
	if err != nil {
		return nil, err
	}
	if _, err := pool.Exec(shopdb.SQLiteTuning); err != nil {
		return nil, err
	}
	return db, cmp.Or(db.AutoMigrate(product{}, order{}, orderLine{}), prepare(db))
}

// prepare runs each statement once outside a transaction. GORM prepares one that it first meets
// inside a transaction again in every other.
func prepare(db *gorm.DB) error {
	err := db.Create(&product{SKU: "x", Stock: 1}).Error
	for _, lines := range []int{1, 50} {
		err = cmp.Or(err, (&order{Lines: slices.Repeat([]orderLine{{SKU: "x"}}, lines)}).save(db))
	}
	return cmp.Or(err, db.Exec("DELETE FROM orders").Error, db.Exec("DELETE FROM order_lines").Error)
}
