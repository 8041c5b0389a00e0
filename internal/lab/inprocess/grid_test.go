package inprocess_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/cache"
	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/testkit/shoptest"
	"oneorder/views"
	"oneorder/views/labviews"
)

func TestMain(m *testing.M) { shoptest.Main(m) }

// Each cell is the orders and the first letter of the verdict: ok, duplicate, lost or confusing.
// The columns are none, button, unique, token-lock, token, hash-lock, hash-support and layered.
const grid = `
double-click      2d  1o  1c 1c 1c 1c 1c 1o
reload            2d  2d  1c 1c 1c 2d 1c 1o
back-resubmit     2d  2d  1c 1c 1c 2d 1c 1o
gateway-retry     2d  2d  1c 1c 1c 1c 1c 1o
lost-response     2d  2d  1c 1c 1c 2d 1c 1o
lost-request      1o  1o  1o 1o 1o 1o 1o 1o
two-tabs          2d  2d  2d 2d 2d 2d 1o 1o
start-over        2d  2d  2d 2d 2d 2d 1o 1o
edited-resubmit   2d  2d  1c 1c 1c 2d 2d 1o
burst             50d 50d 1c 1c 1c 1c 1c 1o
late-lock         2d  2d  1c 2d 1c 2d 1c 1o
lock-expires      2d  2d  1c 2d 1c 2d 1c 1o
save-fails        1o  1o  1o 1o 0l 1o 1o 1o
crash-after-save  2d  2d  1c 2d 1c 2d 1c 1o
redis-down        1o  1o  1o 0l 0l 0l 0l 1o
redis-flushed     1o  1o  1o 0l 0l 1o 1o 1o
last-unit         1c  1c  1c 1c 1c 1c 1c 1o
second-order      2o  2o  2o 2o 2o 2o 2o 2o
two-shoppers      2o  2o  2o 2o 2o 2o 2o 2o
hash-collision    2o  2o  2o 2o 2o 1l 1l 2o
other-device      2d  2d  2d 2d 2d 2d 1o 1o`

func newLab(t *testing.T, redisURL string, newDatabase func() (string, error)) (*app.Lab, *cache.Server) {
	server, err := cache.Open(redisURL)
	require.NoError(t, err)
	l := app.NewLab(server, newDatabase)
	t.Cleanup(func() { require.NoError(t, l.Close()) })
	return l, server
}

func TestEveryCell(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		l, _ := newLab(t, backend.RedisURL, nil)
		runs, err := l.Runner.Grid(t.Context(), checkout.BuiltIn(), lab.Scenarios())
		require.NoError(t, err)
		want := strings.Split(strings.TrimSpace(grid), "\n")
		rows := slices.Collect(slices.Chunk(runs, len(checkout.BuiltIn())))
		require.Len(t, rows, len(want))
		for i, row := range rows {
			got := []string{row[0].Scenario.Name}
			for _, run := range row {
				got = append(got, fmt.Sprintf("%d%.1s", run.Orders, run.Verdict))
				words := labviews.Why(views.LocaleFor("en"), run)
				for _, event := range run.Events {
					what, reply := labviews.Step(views.LocaleFor("en"), event)
					words += what + reply
				}
				assert.NotContains(t, words, views.Missing)
			}
			assert.Equal(t, strings.Fields(want[i]), got)
		}
	})
}

func TestLayeredIsOKOnEachDatabase(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		l, _ := newLab(t, backend.RedisURL, backend.NewDatabase)
		runs, err := l.Runner.Grid(t.Context(), []*checkout.Scheme{checkout.Layered}, lab.Scenarios())
		require.NoError(t, err)
		for _, run := range runs {
			assert.Equal(t, lab.OK, run.Verdict, run.Scenario.Name)
		}
	})
}

func run(t *testing.T, l *app.Lab, scheme, scenarioName string) *lab.Run {
	scenario, _ := lab.ScenarioNamed(scenarioName)
	run, err := l.Runner.Run(t.Context(), checkout.SchemeNamed(scheme), scenario)
	require.NoError(t, err)
	return run
}

func TestTheTimelineShowsEqualHashesAndAnEmptyRedis(t *testing.T) {
	l, _ := newLab(t, "", nil)
	var locks []string
	for _, event := range run(t, l, "hash-lock", "lost-response").Events {
		if strings.HasPrefix(event.Text, "SET lock:") {
			locks = append(locks, event.Text)
			assert.Len(t, event.Keys, 1)
		} else if event.Fault {
			assert.Empty(t, event.Keys)
			assert.Equal(t, 1, event.Orders)
		}
	}
	require.Len(t, locks, 2)
	assert.Equal(t, locks[0], locks[1])
}

func TestCostsAreCounted(t *testing.T) {
	l, _ := newLab(t, "", nil)
	token, layered := run(t, l, "token", "reload"), run(t, l, "layered", "reload")
	assert.Equal(t, lab.Cost{HTTP: 1, RedisTrips: 1, RedisCommands: 1, SQL: 1}, token.PerRepeat())
	assert.Equal(t, lab.Cost{HTTP: 2, RedisTrips: 2, RedisCommands: 2, SQL: 12}, token.PerOrder())
	assert.Equal(t, lab.Cost{HTTP: 3, RedisTrips: 4, RedisCommands: 5, SQL: 16}, layered.PerOrder())
}

func TestRunsLeaveNothingBehindAndTouchNothingElse(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	l, server := newLab(t, "", nil)
	redis := server.Direct()
	defer redis.Close()
	require.NoError(t, redis.Set(t.Context(), "oneorder:shop:lock:1", "1", 0).Err())
	for _, scenario := range []string{"redis-flushed", "lock-expires", "crash-after-save", "two-tabs"} {
		run(t, l, "token-lock", scenario)
	}
	_, err := l.PrivateShops.Open(t.Context(), "tester", checkout.Layered)
	require.NoError(t, err)
	l.PrivateShops.CloseAll()

	assert.Equal(t, []string{"oneorder:shop:lock:1"}, redis.Keys(t.Context(), "*").Val())
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}
