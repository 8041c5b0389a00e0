//go:build unix

package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/servers"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

func TestAFirstStartSaysWhereEverythingIsAndKeepsItPrivate(t *testing.T) {
	data := filepath.Join(t.TempDir(), "data")
	shop := serve(t, data)
	for _, words := range []string{shop.URL(), "SQLite at " + data, "embedded", "staff@localhost", "staff-password.txt", "/lab"} {
		assert.Contains(t, shop.Output(), words)
	}
	for name, mode := range map[string]os.FileMode{"": 0o700, "shop.db": 0o600, "shop.db-wal": 0o600, "staff-password.txt": 0o600} {
		info, err := os.Stat(filepath.Join(data, name))
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode().Perm(), name)
	}
	password, err := os.ReadFile(filepath.Join(data, "staff-password.txt"))
	require.NoError(t, err)
	assert.NotContains(t, shop.Output(), strings.TrimSpace(string(password)))
	assert.Equal(t, "/desk", shoptest.NewBrowser(t, shop.URL()).Post("/signin", "email", "staff@localhost", "password", string(password)).Path)
}

func TestWhatStopsAStartGivesOnePlainLine(t *testing.T) {
	newer, file := t.TempDir(), filepath.Join(t.TempDir(), "file")
	busy := serve(t, newer)
	shoptest.Connect(t, models.Options{Dir: newer}).Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (99, TRUE)")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	garbled := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(garbled, "shop.db"), []byte(strings.Repeat("nonsense", 200)), 0o600))
	closed, _ := group.Address()

	for words, args := range map[string][]string{
		"address already in use":     {"--addr", busy.Addr},
		"--redis-url is not a URL":   {"--redis-url", "redis://:secret@host:port"},
		"--database-url is not a":    {"--database-url", "mysql://shop:secret@host"},
		"cannot reach PostgreSQL":    {"--database-url", "postgres://shop:secret@" + closed + "/shop"},
		"not a directory":            {"--data", filepath.Join(file, "data")},
		"not a database":             {"--data", garbled},
		"a newer version":            {"--data", newer},
		"--scheme must be one of":    {"--scheme", "best"},
		"--trusted-proxies: \"all\"": {"--trusted-proxies", "all"},
		"unknown flag":               {"--port", "1"},
	} {
		r := run(t, []string{"ONEORDER_ADDR=127.0.0.1:0"}, args...)
		assert.Equal(t, 1, r.code, words)
		assert.Regexp(t, `^oneorder: .*\n$`, r.stderr)
		assert.Contains(t, r.stderr, words)
		assert.NotContains(t, r.stderr, "secret")
	}
	assert.Contains(t, run(t, []string{"ONEORDER_REDIS_URL=x"}).stderr, "--redis-url")
}

func TestSIGTERMFinishesAnOrderInFlight(t *testing.T) {
	data := t.TempDir()
	shop := serve(t, data)
	body := `{"lines":[{"sku":"mug","quantity":1}],"name":"A","phone":"07700 900123","country":"GB","address":"B"}`
	conn, err := net.Dial("tcp", shop.Addr)
	require.NoError(t, err)
	defer conn.Close()
	fmt.Fprintf(conn, "POST /api/v1/orders HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n",
		newApp(t, shop.URL()).Token, len(body))
	replies := bufio.NewReader(conn)
	status := func() int {
		response, err := http.ReadResponse(replies, nil)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return response.StatusCode
	}
	require.Equal(t, http.StatusContinue, status()) // the handler is running

	shop.Signal(syscall.SIGTERM)
	require.NoError(t, servers.Await(func() error {
		if conn, err := net.Dial("tcp", shop.Addr); err == nil {
			return errors.Join(errors.New("it still listens"), conn.Close())
		}
		return nil
	}))
	fmt.Fprint(conn, body)
	assert.Equal(t, http.StatusCreated, status())
	assert.Zero(t, shop.Stop(0))
	assert.Equal(t, 1, shoptest.Connect(t, models.Options{Dir: data}).Orders())
}

func TestAKillJustAfterTheCommitLosesNeitherTheOrderNorItsCase(t *testing.T) {
	data := t.TempDir()
	shop := serve(t, data)
	b, other := shoptest.NewBrowser(t, shop.URL()), shoptest.NewBrowser(t, shop.URL())
	form := b.Fill("mug")
	other.Place(other.Fill("mug"))
	number := b.Deaf().Place(form)
	shop.Stop(syscall.SIGKILL) // the embedded Redis dies with it
	require.NoError(t, shop.Start())

	page := b.Submit(form)
	assert.Equal(t, "replayed", page.Outcome())
	assert.Equal(t, number, page.Order())
	db := shoptest.Connect(t, models.Options{Dir: data})
	assert.Equal(t, 2, db.Orders())
	assert.Eventually(t, func() bool { return db.Int("SELECT count(*) FROM case_orders") == 2 }, time.Minute, 20*time.Millisecond)
}

func TestTheShopStartsAndSellsWithNoRedisAndTheMetricsSaySo(t *testing.T) {
	closed, _ := group.Address()
	metrics, _ := group.Address()
	shop := serve(t, t.TempDir(), "--redis-url", "redis://"+closed, "--metrics-addr", metrics)
	app := newApp(t, shop.URL())
	first := place(t, app, "key")
	for range 5 {
		assert.Equal(t, first.Body, place(t, app, "key").Body)
	}
	text := shoptest.NewBrowser(t, "http://"+metrics).Get("/metrics").Text()
	for _, line := range []string{
		`oneorder_submissions_total{layer="writer",outcome="placed"} 1`, `oneorder_submissions_total{layer="index",outcome="replayed"} 5`,
		`oneorder_submission_duration_seconds_count{outcome="placed"} 1`, "oneorder_batch_size_count 6", "oneorder_redis_up 0",
	} {
		assert.Contains(t, text, line+"\n")
	}
	assert.Equal(t, http.StatusNotFound, shoptest.NewBrowser(t, shop.URL()).Get("/metrics").Status)
}
