package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"oneorder/internal/sign"
	"oneorder/internal/testkit/servers"
	"oneorder/models/db"
)

// setup is what a trial runs against. The zero value is the shop with default settings, a real
// Redis and an empty SQLite database.
type setup struct {
	program   program
	redis     redisKind
	scheme    string
	postgres  int           // instances on PostgreSQL
	roundTrip time.Duration // to PostgreSQL, through a relay that delays each direction
	million   bool          // orders are stored already
	products  int           // 12, if zero
	cards     servers.Mood  // of the provider, if there is one; it hangs only once openAttempts are open
}

type program string

const (
	shopProgram    program = "oneorder"
	pureGoProgram  program = "oneorder CGO_ENABLED=0"
	peerProgram    program = "./peer"
	onceProgram    program = "./oncehost"
	ceilingProgram program = "./ceiling"
	otherProgram   program = "the other build" // given with --against
)

func (p program) isShop() bool { return p == shopProgram || p == pureGoProgram || p == otherProgram }

type redisKind int

const (
	realRedis redisKind = iota
	embeddedRedis
	downRedis
	hungRedis
)

// rig holds what trials share.
type rig struct {
	*servers.Group
	ctx      context.Context
	binaries map[program]string
	client   *http.Client // follows no redirect
	people   people
	million  string // a data folder to copy, once it is made
}

func newRig(ctx context.Context) (*rig, error) {
	group, err := servers.NewGroup()
	client := &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 256},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &rig{Group: group, ctx: ctx, client: client, binaries: map[program]string{}}, err
}

func (r *rig) binary(p program) (binary string, err error) {
	if r.binaries[p] == "" {
		words := strings.Fields(string(p))
		r.binaries[p], err = r.Build(words[0], words[1:]...)
	}
	return r.binaries[p], err
}

// target is a setup that is running, with new processes and a new database.
type target struct {
	setup
	group     *servers.Group
	instances []*servers.Process
	flags     []string // of each instance
	data      string
	people    *people
	db        *sql.DB      // nil for the ceiling
	signer    *sign.Signer // the shop's own, to make tokens and cookies without asking for each

	provider *servers.Provider
	metrics  string // the address at which a shop with a provider serves them
	unpaid   []cardOrder
	drawing  sync.Mutex // guards people while shoppers pay
}

// with runs a setup for as long as use takes.
func (r *rig) with(s setup, use func(*target) error) error {
	t, err := r.start(s)
	if err != nil {
		return err
	}
	return errors.Join(use(t), t.close())
}

func (r *rig) start(s setup) (t *target, err error) {
	s.program, s.products = cmp.Or(s.program, shopProgram), cmp.Or(s.products, 12)
	t = &target{setup: s, signer: sign.New(""), people: &r.people}
	if t.group, err = servers.NewGroup(); err != nil {
		return nil, err
	}
	t.data = filepath.Join(t.group.Dir, "data")
	if err = t.start(r); err == nil && s.cards == servers.Hung {
		err = t.hangProvider(r)
	}
	if err != nil {
		return nil, errors.Join(err, t.close())
	}
	return t, nil
}

func (t *target) start(r *rig) error {
	binary, err := r.binary(t.program)
	if err != nil {
		return err
	}
	if t.million && t.postgres == 0 {
		if err := r.copyMillion(t.data); err != nil {
			return err
		}
	}
	var driver, source string
	if t.flags, driver, source, err = t.startServers(); err != nil {
		return err
	}
	if err := t.startInstances(r, binary); err != nil {
		return err
	}
	if t.program == ceilingProgram {
		return nil
	}
	if t.db, err = sql.Open(driver, source); err != nil {
		return err
	}
	if t.million && t.postgres > 0 {
		if err := r.fillMillion(t, source); err != nil {
			return err
		}
	}
	if t.program.isShop() {
		var key string
		if err := t.db.QueryRow("SELECT signing_key FROM settings").Scan(&key); err != nil {
			return err
		}
		t.signer = sign.New(key)
	}
	rows := []string{"('sold-out', 100, 0)"}
	for n := range t.products {
		rows = append(rows, fmt.Sprintf("('%s', %d, 1000000000)", sku(n), 500+n))
	}
	_, err = t.db.Exec("DELETE FROM products; INSERT INTO products (sku, price_cents, stock) VALUES " + strings.Join(rows, ", "))
	return err
}

func (t *target) startInstances(r *rig, binary string) error {
	for range max(1, t.postgres) {
		address, _ := t.group.Address()
		cardFlags, err := t.startProvider(r, address)
		if err != nil {
			return err
		}
		instance, err := t.group.ShopAt(address, binary, slices.Concat(t.flags, cardFlags)...)
		if err != nil {
			return err
		}
		t.instances = append(t.instances, instance)
	}
	return nil
}

// startProvider is for a setup with one instance.
func (t *target) startProvider(r *rig, shopAddr string) (flags []string, err error) {
	if t.cards == "" {
		return nil, nil
	}
	binary, err := r.binary(servers.ProviderPackage)
	if err != nil {
		return nil, err
	}
	t.metrics, _ = t.group.Address()
	t.provider, err = t.group.Provider(binary, shopAddr, servers.Prompt)
	return append([]string{"--metrics-addr", t.metrics}, t.provider.ShopFlags...), err
}

func (t *target) startServers() (flags []string, driver, source string, err error) {
	if t.program == ceilingProgram {
		return nil, "", "", nil
	}
	flags, driver, source = []string{"--data", t.data}, db.SQLiteDriver, filepath.Join(t.data, db.FileName)+"?_busy_timeout=7000"
	if t.program.isShop() {
		flags = append(flags, "--rate-limit", "0", "--scheme", cmp.Or(t.scheme, "layered"))
	}
	if t.postgres > 0 {
		pg, err := t.group.Postgres()
		if err != nil {
			return nil, "", "", err
		}
		if source, err = pg.NewDatabase(); err != nil {
			return nil, "", "", err
		}
		address := pg.Addr
		if t.roundTrip > 0 {
			if address, err = t.group.Relay(pg.Addr, t.roundTrip); err != nil {
				return nil, "", "", err
			}
		}
		flags, driver = append(flags, "--database-url", strings.Replace(source, pg.Addr, address, 1)), "pgx"
	}
	if t.redis == embeddedRedis || t.program == onceProgram {
		return flags, driver, source, nil
	}
	redis, err := t.group.Redis()
	if err != nil {
		return nil, "", "", err
	}
	switch t.redis {
	case downRedis:
		redis.Nodes[0].Stop(syscall.SIGKILL)
	case hungRedis:
		redis.Nodes[0].Signal(syscall.SIGSTOP)
	}
	return append(flags, "--redis-url", redis.URL), driver, source, nil
}

func (t *target) count(query string) (n int, err error) {
	if t.db != nil {
		err = t.db.QueryRow(query).Scan(&n)
	}
	return n, err
}

func (t *target) close() error {
	if t.db != nil {
		_ = t.db.Close() // its files go next
	}
	return t.group.Close()
}

// awaitDesk fails if the desk has fallen more than five seconds behind.
func (t *target) awaitDesk() error {
	if !t.program.isShop() {
		return nil
	}
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if unchecked, err := t.count("SELECT count(*) FROM orders WHERE id > (SELECT checked_up_to FROM settings)"); err != nil || unchecked == 0 {
			return err
		}
	}
	return errors.New("the desk has not checked every order after 5 s")
}
