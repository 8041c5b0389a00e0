//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
)

func TestWhomTheLabAnswersUnderEachFlag(t *testing.T) {
	for flags, want := range map[string]struct{ direct, proxied int }{
		"":                                  {http.StatusOK, http.StatusNotFound},
		"--lab":                             {http.StatusOK, http.StatusOK},
		"--no-lab":                          {http.StatusNotFound, http.StatusNotFound},
		"--trusted-proxies=127.0.0.1":       {http.StatusNotFound, http.StatusNotFound},
		"--trusted-proxies=127.0.0.1 --lab": {http.StatusOK, http.StatusOK},
	} {
		b := shoptest.NewBrowser(t, serve(t, t.TempDir(), strings.Fields(flags)...).URL())
		assert.Equal(t, want.direct, b.Get("/lab").Status, flags)
		assert.Equal(t, want.proxied, b.Tab("X-Forwarded-For", "192.0.2.1").Get("/lab").Status, flags)
	}
}

func TestTheNextLabDeletesTheFoldersOfAKilledOneAndNoOthers(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	folders := func() []string {
		found, err := filepath.Glob(filepath.Join(temp, "oneorder-lab-*"))
		require.NoError(t, err)
		return found
	}
	living, killed := serve(t, t.TempDir()), serve(t, t.TempDir())
	shoptest.NewBrowser(t, living.URL()).Post("/lab/hand", "scheme", "none")
	inUse := folders()
	shoptest.NewBrowser(t, killed.URL()).Post("/lab/hand", "scheme", "none")
	killed.Stop(syscall.SIGKILL)
	require.Len(t, folders(), 2)

	require.NoError(t, killed.Start())
	assert.Equal(t, inUse, folders())
	assert.Zero(t, living.Stop(syscall.SIGTERM))
	assert.Empty(t, folders())
}

func TestTheLabsExitCodes(t *testing.T) {
	const database = "postgres://127.0.0.1:1/unused"
	for flags, want := range map[string]struct {
		code int
		says string
	}{
		"--scheme none":                            {0, "^$"},
		"--scheme none --fail-on lost":             {0, "^$"},
		"--scheme none,token --fail-on Duplicate":  {1, "failed: none is duplicate in reload\n"},
		"--scheme token --fail-on lost,confusing":  {1, "token is confusing in reload"},
		"--fail-on twice":                          {2, "choose from duplicate, lost, confusing"},
		"--scheme x":                               {2, "choose from none"},
		"--no-such-flag":                           {2, "unknown flag"},
		"--junit no/such/folder.xml":               {2, "--junit"},
		"--scheme none --database-url " + database: {2, "cannot use --database-url"},
	} {
		r := run(t, nil, append([]string{"lab", "--scenario", "reload"}, strings.Fields(flags)...)...)
		assert.Equal(t, want.code, r.code, flags)
		assert.Regexp(t, want.says, r.stderr, flags)
		assert.Equal(t, want.code == 2, r.stdout == "", flags)
	}

	r := run(t, []string{"ONEORDER_DATABASE_URL=" + database}, "lab", "--scheme", "none", "--scenario", "reload")
	assert.Zero(t, r.code)
	assert.Contains(t, r.stderr, "does not use ONEORDER_DATABASE_URL")
}

func TestTheLabsReports(t *testing.T) {
	file := filepath.Join(t.TempDir(), "lab.xml")
	r := run(t, nil, "lab", "--scheme", "hash-lock,token", "--scenario", "reload", "--fail-on", "duplicate,lost", "--junit", file, "--json", "--timeline")
	assert.Equal(t, 1, r.code)
	report, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)tests="2" failures="1" errors="0".*classname="hash-lock" name="reload".*<failure message="duplicate: 2 made, 1 wanted">.*SET lock:`, string(report))

	var cells []struct {
		Why      string
		Timeline []struct {
			Request, To, Reply string
			Orders             int
		}
	}
	require.NoError(t, json.Unmarshal([]byte(r.stdout), &cells))
	require.Len(t, cells, 2)
	assert.Contains(t, cells[0].Why, "already freed")
	var locks []string
	for _, step := range cells[0].Timeline {
		if step.To == "redis" && step.Reply == "lock acquired" {
			locks = append(locks, fmt.Sprint(step.Request, step.Orders))
		}
	}
	assert.Equal(t, []string{"A0", "B1"}, locks)
}

func TestThePaymentGridInATerminal(t *testing.T) {
	row := run(t, nil, "lab", "--payments", "--scenario", "two-attempts")
	assert.Zero(t, row.code)
	assert.Regexp(t, `two-attempts +2/0 charged-twice +2/0 charged-twice +1/0 ok`, row.stdout)
	cell := run(t, nil, "lab", "--payments", "--json", "--scheme", "check-status", "--scenario", "no-notice", "--fail-on", "not-refunded")
	assert.Equal(t, 1, cell.code)
	assert.Contains(t, cell.stdout, `"provider":{"charges":1,`)
	assert.Equal(t, 2, run(t, nil, "lab", "--payments", "--scheme", "layered").code)
}
