package once_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/driver/postgres"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/schema"
	_ "modernc.org/sqlite"

	"oneorder/once"
)

// database is one way in which a caller may have opened theirs.
type database struct {
	Name, Driver string
	Source       string // for SQLite, what follows the file's name; for PostgreSQL, what follows its URL
	Connections  int
	Prepare      bool
	Prefix       string
}

// The files for the tags cgo and integration add to these.
var (
	databases   = sqliteDatabases("sqlite")
	newPostgres func(t *testing.T) (url string)
	afterTests  = func() {}
)

func sqliteDatabases(driver string) []database {
	const wal = "?_journal_mode=WAL&_synchronous=OFF&_foreign_keys=on"
	return []database{
		{Name: driver + " default", Driver: driver},
		{Name: driver + " wal", Driver: driver, Source: wal},
		{Name: driver + " memory", Driver: driver, Source: ":memory:"},
		{Name: driver + " one connection", Driver: driver, Source: wal + "&_txlock=immediate", Connections: 1, Prepare: true, Prefix: "shop_"},
	}
}

func (d database) postgres() bool { return d.Driver == "pgx" }

// create returns d with the whole source of a new, empty database.
func (d database) create(t *testing.T) database {
	if d.postgres() {
		d.Source = newPostgres(t) + d.Source
	} else if d.Source != ":memory:" {
		d.Source = filepath.Join(t.TempDir(), "test.db") + d.Source
	}
	return d
}

func (d database) open() (*gorm.DB, error) {
	dialector := sqlite.New(sqlite.Config{DriverName: d.Driver, DSN: d.Source})
	if d.postgres() {
		dialector = postgres.Open(d.Source)
	}
	db, err := gorm.Open(dialector, &gorm.Config{Logger: logger.Discard, PrepareStmt: d.Prepare, NamingStrategy: schema.NamingStrategy{TablePrefix: d.Prefix}})
	if err != nil {
		return nil, err
	}
	pool, err := db.DB()
	if err == nil {
		pool.SetMaxOpenConns(d.Connections)
	}
	return db, err
}

type order struct {
	ID   int
	Item string
}

func (order) TableName() string { return "orders" }

// shop is a database with a table of orders, and a store on it.
type shop struct {
	database
	t     *testing.T
	db    *gorm.DB
	store *once.Store
}

// connect leaves the store to the caller.
func (d database) connect(t *testing.T) shop {
	s := shop{database: d.create(t), t: t}
	var err error
	s.db, err = s.open()
	require.NoError(t, err)
	pool, err := s.db.DB()
	require.NoError(t, err)
	t.Cleanup(func() {
		require.Zero(t, pool.Stats().InUse, "a connection was not given back")
		require.NoError(t, pool.Close())
	})
	return s
}

func (d database) shop(t *testing.T) shop {
	s := d.connect(t)
	require.NoError(t, s.db.AutoMigrate(&order{}))
	var err error
	s.store, err = once.New(s.db)
	require.NoError(t, err)
	return s
}

// each runs a test on every database whose name contains one of the words, or with none on all.
func each(t *testing.T, test func(*testing.T, database), words ...string) {
	t.Parallel()
	for _, d := range databases {
		wanted := len(words) == 0
		for _, word := range words {
			wanted = wanted || strings.Contains(d.Name, word)
		}
		if wanted {
			t.Run(d.Name, func(t *testing.T) { test(t, d) })
		}
	}
}

func eachShop(t *testing.T, test func(*testing.T, shop), words ...string) {
	each(t, func(t *testing.T, d database) { test(t, d.shop(t)) }, words...)
}

func key(id any) once.Key { return once.Key{Scope: "ada", ID: fmt.Sprint(id)} }

func place(item string) func(*gorm.DB) (order, error) {
	return func(tx *gorm.DB) (order, error) {
		o := order{Item: item}
		err := tx.Create(&o).Error
		return o, err
	}
}

// placeThen orders, and then ends as the given function does.
func placeThen(item string, then func(*gorm.DB) error) func(*gorm.DB) (order, error) {
	return func(tx *gorm.DB) (order, error) {
		o, err := place(item)(tx)
		if err != nil {
			return o, err
		}
		return o, then(tx)
	}
}

// order orders an item under its own name as the ID, and reports whether that was a replay.
func (s shop) order(item string) bool {
	s.t.Helper()
	o, replayed, err := once.Do(s.t.Context(), s.store, key(item), nil, place(item))
	require.NoError(s.t, err)
	require.Equal(s.t, item, o.Item)
	return replayed
}

func (s shop) items() []string {
	items := []string{}
	require.NoError(s.t, s.db.Model(&order{}).Order("item").Pluck("item", &items).Error)
	return items
}

func (s shop) exec(statements ...string) {
	for _, statement := range statements {
		require.NoError(s.t, s.db.Exec(statement).Error)
	}
}

func together(n int, do func(i int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { do(i) })
	}
	all.Wait()
}
