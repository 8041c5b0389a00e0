//go:build unix

package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/servers"
	"oneorder/models/db"
)

const openingStock = 10_000_000

// site is the processes of one run.
type site struct {
	group     *servers.Group
	instances []*servers.Process
	gateway   *servers.Process
	provider  *servers.Provider
	postgres  *servers.Postgres // nil on SQLite
	redis     *servers.Redis    // likewise
	db        *sql.DB
}

func startSite(c config) (s *site, err error) {
	s = new(site)
	if s.group, err = servers.NewGroup(); err != nil {
		return nil, err
	}
	if err := s.start(c); err != nil {
		return nil, errors.Join(err, s.group.Close())
	}
	return s, nil
}

func (s *site) start(c config) error {
	binary, err := s.group.Build("oneorder")
	if err != nil {
		return err
	}
	providerBinary, err := s.group.Build(servers.ProviderPackage)
	if err != nil {
		return err
	}
	public, _ := s.group.Address()
	if s.provider, err = s.group.Provider(providerBinary, public, servers.Faulty); err != nil {
		return err
	}
	data := filepath.Join(s.group.Dir, "data")
	flags := append([]string{"--data", data, "--scheme", c.Scheme, "--rate-limit", "0", "--trusted-proxies", "127.0.0.1"}, s.provider.ShopFlags...)
	instances, driver, source := 1, db.SQLiteDriver, filepath.Join(data, db.FileName)+"?_busy_timeout=7000"
	if c.Variant != "sqlite" {
		if source, err = s.startServers(c.Variant); err != nil {
			return err
		}
		instances, driver, flags = 3, "pgx", append(flags, "--database-url", source, "--redis-url", s.redis.URL)
	}
	for range instances {
		instance, err := s.group.Shop(binary, flags...)
		if err != nil {
			return err
		}
		s.instances = append(s.instances, instance)
	}
	if s.gateway, err = s.group.NginxAt(public, s.instances); err != nil {
		return err
	}
	if s.db, err = sql.Open(driver, source); err != nil {
		return err
	}
	s.db.SetMaxIdleConns(0) // an open connection would spare SQLite its recovery after a kill
	_, err = s.db.Exec(fmt.Sprint("UPDATE products SET stock = ", openingStock))
	return err
}

func (s *site) startServers(variant string) (databaseURL string, err error) {
	startRedis := map[string]func() (*servers.Redis, error){
		"postgres": s.group.Redis, "cluster": s.group.RedisCluster, "sentinel": s.group.RedisSentinel,
	}[variant]
	if s.redis, err = startRedis(); err != nil {
		return "", err
	}
	if s.postgres, err = s.group.Postgres(); err != nil {
		return "", err
	}
	return s.postgres.NewDatabase()
}

// settle lets the requests that nobody waits for any more finish, and reads the database and the provider's books.
func (s *site) settle(ctx context.Context, charges int) (stored, error) {
	if _, err := s.provider.SetMood(servers.Prompt); err != nil {
		return stored{}, err
	}
	_ = servers.Await(func() error { return s.outboxDrained(ctx, charges) }) // the checker names whatever is left
	for _, instance := range s.instances {
		if s.redis != nil {
			if err := servers.Await(func() error { return s.usesRedis(ctx, instance) }); err != nil {
				return stored{}, err
			}
		}
		if code := instance.Stop(syscall.SIGTERM); code != 0 {
			return stored{}, fmt.Errorf("an instance stopped with code %d", code)
		}
	}
	s.provider.Stop(syscall.SIGKILL)
	all, err := readStored(ctx, s.db)
	if err == nil {
		all.books, err = readBooks(ctx, s.db, s.provider.Books)
	}
	return all, err
}

// outboxDrained passes when the shop knows of so many charges, and only waits for shoppers who have left.
func (s *site) outboxDrained(ctx context.Context, charges int) error {
	var known, unfinished int
	err := s.db.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM payment_attempts WHERE state = 'paid'),
		(SELECT count(*) FROM refunds WHERE state IN ('sending', 'pending')) +
		(SELECT count(*) FROM payment_attempts JOIN orders o ON o.id = order_id WHERE state = 'creating' OR state = 'open' AND status <> 'placed')`,
	).Scan(&known, &unfinished)
	if err == nil && (known < charges || unfinished > 0) {
		time.Sleep(100 * time.Millisecond)
		return errors.New("the outbox has work left")
	}
	return err
}

// usesRedis guards against a run that passes only because the shop gave up on Redis for good.
func (s *site) usesRedis(ctx context.Context, instance *servers.Process) error {
	app, err := shopper.NewApp(ctx, instance.URL(), http.DefaultClient)
	if err != nil {
		return err
	}
	key := rand.Text()
	if _, err := app.Place(ctx, key, shopper.Order{Lines: []shopper.Line{{SKU: "mug", Quantity: 1}}, Details: shopper.Sample()}); err != nil {
		return err
	}
	for _, node := range s.redis.Nodes {
		if keys, _ := node.CLI("keys", "*"+key); strings.Contains(keys, key) {
			return nil
		}
	}
	return errors.New("an instance did not go back to using Redis")
}

func (s *site) close() error { return errors.Join(s.db.Close(), s.group.Close()) }
