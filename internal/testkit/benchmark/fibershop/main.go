// Command fibershop is an order API behind Fiber's idempotency middleware, for `oneorder check` to be run against.
// The middleware keeps its records in Redis, so that they outlive the process, and scopes each key to its caller.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"os"

	"github.com/gofiber/fiber/v3"
	"github.com/gofiber/fiber/v3/middleware/idempotency"
	"github.com/gofiber/storage/redis/v3"
)

type order struct {
	Address string `json:"address"`
}

func main() {
	address, redisURL := flag.String("addr", "", "where to listen"), flag.String("redis-url", "", "the middleware's storage")
	path := flag.String("orders", "", "the file that gets a line for each order")
	flag.Parse()
	orders, err := os.OpenFile(*path, os.O_CREATE|os.O_APPEND|os.O_WRONLY|os.O_SYNC, 0o600)
	if err != nil {
		log.Fatal(err)
	}

	app := fiber.New()
	app.Use(idempotency.New(idempotency.Config{
		Storage:  redis.New(redis.Config{URL: *redisURL}),
		KeyScope: func(c fiber.Ctx) string { return c.Get(fiber.HeaderAuthorization) },
	}))
	app.Post("/orders", func(c fiber.Ctx) error {
		var o order
		if err := c.Bind().JSON(&o); err != nil {
			return fiber.ErrBadRequest
		}
		if err := json.NewEncoder(orders).Encode(o); err != nil {
			return err
		}
		return c.Status(fiber.StatusCreated).JSON(o)
	})
	log.Fatal(app.Listen(*address, fiber.ListenConfig{DisableStartupMessage: true}))
}
