//go:build unix && integration

package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/servers"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

func TestInstancesStartTogetherOnAnEmptyDatabaseAndOutliveAnOutage(t *testing.T) {
	pg, url := newPostgres(t)
	instances := shoptest.Together(4, func(int) *servers.Process { return serve(t, t.TempDir(), "--database-url", url) })
	passwordFiles := 0
	for _, instance := range instances {
		passwordFiles += strings.Count(instance.Output(), "staff-password.txt")
		assert.NotContains(t, instance.Output(), "/lab")
	}
	assert.Equal(t, 1, passwordFiles)

	gateway, err := group.Nginx(instances)
	require.NoError(t, err)
	b := shoptest.NewBrowser(t, gateway.URL()).Tab("Origin", gateway.URL())
	form := b.Fill("mug", "lamp", "bowl") // each request goes to another instance

	pg.Stop(syscall.SIGQUIT)
	page := b.Submit(form)
	assert.Equal(t, http.StatusServiceUnavailable, page.Status)
	assert.Equal(t, "unknown", page.Outcome())
	assert.Equal(t, http.StatusServiceUnavailable, b.Get("/readyz").Status)
	require.NoError(t, pg.Start())

	form = page.Form("#checkout")
	require.NoError(t, servers.Await(func() error { // an instance may still find one dead connection
		if page = b.Submit(form); !page.IsOrder() {
			return os.ErrNotExist
		}
		return nil
	}))
	assert.Equal(t, []string{page.Order()}, shoptest.Connect(t, models.Options{URL: url}).Strings("SELECT number FROM orders"))
}

func TestAHungRedisStopsNoOrder(t *testing.T) {
	redis, err := group.Redis()
	require.NoError(t, err)
	app := newApp(t, serve(t, t.TempDir(), "--redis-url", redis.URL).URL())
	before := place(t, app, "before")
	redis.Nodes[0].Signal(syscall.SIGSTOP)
	for i := range 8 {
		first := place(t, app, strconv.Itoa(i))
		assert.Equal(t, http.StatusCreated, first.Status)
		assert.Equal(t, first.Body, place(t, app, strconv.Itoa(i)).Body)
	}
	assert.Equal(t, before.Body, place(t, app, "before").Body)
}

func TestARestoredBackupConfirmsNoOrderThatItLacks(t *testing.T) {
	redis, err := group.Redis()
	require.NoError(t, err)
	data, restored := t.TempDir(), t.TempDir()
	app := newApp(t, serve(t, data, "--redis-url", redis.URL).URL())
	kept := place(t, app, "kept")
	require.Zero(t, run(t, nil, "backup", "--data", data, filepath.Join(restored, "shop.db")).code)
	lost := place(t, app, "lost") // its receipt is in Redis now

	app.Site = serve(t, restored, "--redis-url", redis.URL).URL()
	assert.Equal(t, kept.Body, place(t, app, "kept").Body)
	again := place(t, app, "lost")
	assert.Empty(t, again.Header.Get("Idempotent-Replayed"))
	assert.NotEqual(t, lost.Number, again.Number)
	assert.Equal(t, 2, shoptest.Connect(t, models.Options{Dir: restored}).Orders())
}

func TestAPlainCopyThatIsPutBackConfirmsNoOrderThatItLacks(t *testing.T) {
	redis, err := group.Redis()
	require.NoError(t, err)
	data := t.TempDir()
	shop, file := serve(t, data, "--redis-url", redis.URL), filepath.Join(data, "shop.db")
	app := newApp(t, shop.URL())
	kept := place(t, app, "kept")
	shop.Stop(syscall.SIGTERM)
	copied, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, shop.Start())
	place(t, app, "lost") // its receipt is in Redis now
	shop.Stop(syscall.SIGTERM)

	require.NoError(t, os.WriteFile(file, copied, 0o600))
	require.NoError(t, shop.Start())
	assert.Equal(t, kept.Body, place(t, app, "kept").Body)
	assert.Empty(t, place(t, app, "lost").Header.Get("Idempotent-Replayed"))
	assert.Equal(t, 2, shoptest.Connect(t, models.Options{Dir: data}).Orders())
}

// Each sh block of the page is run in one shell. The block after it is what it must print, with … for any text.
func TestTheAPIsWalkThrough(t *testing.T) {
	page, err := os.ReadFile("../../../docs/api.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?").FindAllStringSubmatch(string(page), -1)
	require.Greater(t, len(blocks), 5)
	var script, want string
	for _, block := range blocks {
		script, want = script+block[1], want+block[2]
	}
	shop := serve(t, t.TempDir())
	output, err := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", strings.ReplaceAll(script, "127.0.0.1:8080", shop.Addr)).CombinedOutput()
	require.NoError(t, err, string(output))
	assert.Regexp(t, "^"+strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*")+"$", strings.ReplaceAll(string(output), "\r", ""))
}
