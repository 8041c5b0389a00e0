// Command peer is the shop to beat: Fiber's idempotency middleware on Redis, and one GORM transaction
// for each order, with OneOrder's SQLite settings. It is made to be fast. It checks no token and no
// field, and has no index but its primary keys.
package main

import (
	"database/sql"
	"errors"
	"flag"
	"log"
	"runtime/debug"

	"github.com/goccy/go-json"
	"github.com/gofiber/fiber/v3"
	"github.com/gofiber/fiber/v3/middleware/idempotency"
	"github.com/gofiber/storage/redis/v3"

	"oneorder/internal/testkit/benchmark/work"
)

func main() {
	address, data, redisURL := flag.String("addr", "", ""), flag.String("data", "", ""), flag.String("redis-url", "", "")
	flag.Parse()
	debug.SetGCPercent(400)
	db, err := work.Open(*data, 1) // waiting for the one writer in the pool is faster than SQLite's busy timeout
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
		var o work.Order
		if err := json.Unmarshal(c.Body(), &o); err != nil {
			return fiber.ErrBadRequest
		}
		if err := db.Transaction(o.Save); errors.Is(err, sql.ErrNoRows) {
			return fiber.ErrConflict
		} else if err != nil {
			return err
		}
		return c.Status(fiber.StatusCreated).JSON(o.Receipt())
	})
	log.Fatal(app.Listen(*address, fiber.ListenConfig{DisableStartupMessage: true}))
}
