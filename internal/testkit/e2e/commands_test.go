//go:build unix

package e2e

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
)

func TestStaffAreManagedWhileTheShopRuns(t *testing.T) {
	data := t.TempDir()
	staff := func(args ...string) result { return run(t, nil, append([]string{"staff", "--data", data}, args...)...) }
	assert.Contains(t, staff("list").stderr, "there is no shop")
	shop := serve(t, data)
	b := shoptest.NewBrowser(t, shop.URL())

	assert.Equal(t, "/desk", b.Post("/signin", "email", "a@example.com", "password", staff("add", " A@Example.com").stdout).Path)
	assert.Contains(t, staff("add", "a@example.com").stderr, "exists already")
	assert.Contains(t, staff("add", "nobody").stderr, "not an e-mail address")
	password := staff("reset", "a@example.com").stdout
	assert.Equal(t, "/signin?next=%2Fdesk", b.Get("/desk").Path)
	assert.Equal(t, "/desk", b.Post("/signin", "email", "a@example.com", "password", password).Path)

	assert.Zero(t, staff("remove", "staff@localhost").code)
	assert.Contains(t, staff("remove", "staff@localhost").stderr, "no member of staff")
	shop.Stop(syscall.SIGTERM)
	require.NoError(t, shop.Start())
	assert.Equal(t, "a@example.com\n", staff().stdout, "the first account does not come back")
	assert.NoFileExists(t, filepath.Join(data, "staff-password.txt"))
}

func TestTheLabInATerminal(t *testing.T) {
	assert.JSONEq(t, `[{"scheme":"token","scenario":"save-fails","orders":0,"want":1,"verdict":"lost"},
		{"scheme":"layered","scenario":"save-fails","orders":1,"want":1,"verdict":"ok"}]`,
		run(t, nil, "lab", "--json", "--scheme", "token,layered", "--scenario", "save-fails").stdout)

	column := run(t, nil, "lab", "--scheme", "layered")
	assert.Zero(t, column.code)
	assert.Equal(t, 21, strings.Count(column.stdout, " ok\n"))
	assert.Contains(t, run(t, nil, "lab", "--scheme", "token", "--scenario", "reload").stdout, "GETDEL id:")
	assert.Contains(t, run(t, nil, "lab", "--scenario", "x").stderr, "choose from double-click")

	closed, _ := group.Address()
	assert.Regexp(t, `^oneorder: the lab cannot reach Redis.*\n$`, run(t, nil, "lab", "--redis-url", "redis://"+closed).stderr)
	assert.Equal(t, "oneorder dev\n", run(t, nil, "--version").stdout)
}
