// Package cli is the commands of the oneorder binary, with their flags.
package cli

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/cache"
	"oneorder/internal/clock"
	"oneorder/models"
)

// DataFlags is the flags that say where a shop's data is.
type DataFlags struct {
	Data        string     `default:"./data" placeholder:"DIR" help:"Folder for shop.db and staff-password.txt (${default})."`
	DatabaseURL string     `placeholder:"URL" help:"postgres://… to use PostgreSQL instead of SQLite."`
	RedisURL    string     `placeholder:"URL" help:"redis://, rediss://, redis+cluster:// or redis+sentinel:// to use a real Redis instead of the embedded one."`
	LogLevel    slog.Level `default:"info" placeholder:"LEVEL" help:"debug (a line for each request), info, warn or error."`
}

func (c *DataFlags) log() *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: c.LogLevel}))
}

func (c *DataFlags) database() models.Options {
	return models.Options{Dir: c.Data, URL: c.DatabaseURL, Clock: new(clock.Wall), Log: c.log()}
}

func (c *DataFlags) redis() (*cache.Server, error) {
	redis.SetLogger(redisLog{c.log()})
	return cache.Open(c.RedisURL)
}

// redisLog keeps go-redis's own remarks, such as one for each failed dial, out of the ordinary log.
type redisLog struct{ log *slog.Logger }

func (r redisLog) Printf(ctx context.Context, format string, args ...any) {
	r.log.DebugContext(ctx, fmt.Sprintf(format, args...))
}
