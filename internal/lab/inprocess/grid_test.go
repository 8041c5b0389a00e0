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
	"oneorder/internal/lab/privateshop"
	"oneorder/internal/testkit/shoptest"
	"oneorder/views"
	"oneorder/views/labviews"
)

func TestMain(m *testing.M) { shoptest.Main(m) }

// Each cell is the orders and the first letter of the verdict: ok, duplicate, lost or confusing.
// The columns are none, button, unique, token-lock, token, hash-lock, hash-support, check-first,
// cached-response, unique-replay and layered.
const grid = `
double-click      2d  1o  1c 1c 1c 1c 1c 2d  1c 1o 1o
reload            2d  2d  1c 1c 1c 2d 1c 1c  1o 1o 1o
back-resubmit     2d  2d  1c 1c 1c 2d 1c 1c  1o 1o 1o
gateway-retry     2d  2d  1c 1c 1c 1c 1c 2d  1c 1o 1o
lost-response     2d  2d  1c 1c 1c 2d 1c 1c  1o 1o 1o
lost-request      1o  1o  1o 1o 1o 1o 1o 1o  1o 1o 1o
two-tabs          2d  2d  2d 2d 2d 2d 1o 2d  2d 2d 1o
start-over        2d  2d  2d 2d 2d 2d 1o 2d  2d 2d 1o
edited-resubmit   2d  2d  1c 1c 1c 2d 2d 1c  1o 1o 1o
burst             50d 50d 1c 1c 1c 1c 1c 50d 1c 1o 1o
late-lock         2d  2d  1c 2d 1c 2d 1c 2d  1o 1o 1o
lock-expires      2d  2d  1c 2d 1c 2d 1c 2d  2d 1o 1o
save-fails        1o  1o  1o 1o 0l 1o 1o 1o  1o 1o 1o
crash-after-save  2d  2d  1c 2d 1c 2d 1c 1c  2d 1o 1o
redis-down        1o  1o  1o 0l 0l 0l 0l 1o  0l 1o 1o
redis-flushed     1o  1o  1o 0l 0l 1o 1o 1o  1o 1o 1o
last-unit         1c  1c  1c 1c 1c 1c 1c 1c  1o 1o 1o
second-order      2o  2o  2o 2o 2o 2o 2o 2o  2o 2o 2o
two-shoppers      2o  2o  2o 2o 2o 2o 2o 2o  2o 2o 2o
hash-collision    2o  2o  2o 2o 2o 1l 1l 2o  2o 2o 2o
other-device      2d  2d  2d 2d 2d 2d 1o 2d  2d 2d 1o`

// The explanations of the cells that teach the most.
var findings = map[string]string{
	"button double-click":              "grey",
	"button reload":                    "unchecked",
	"unique reload":                    "index-refused",
	"unique two-tabs":                  "new-id",
	"token-lock late-lock":             "not-yet-deleted lock-freed no-index",
	"token-lock lock-expires":          "not-yet-deleted lock-expired no-index",
	"token-lock crash-after-save":      "crash-left-id lock-expired no-index",
	"token reload":                     "spent",
	"token save-fails":                 "spent-unsaved",
	"token redis-flushed":              "flushed",
	"token redis-down":                 "needs-redis",
	"hash-lock lost-response":          "lock-freed no-index",
	"hash-lock two-tabs":               "lock-freed",
	"hash-lock edited-resubmit":        "other-lock no-index",
	"hash-lock hash-collision":         "lock-held",
	"hash-support reload":              "look-alike",
	"check-first reload":               "looked-up",
	"check-first gateway-retry":        "looked-too-soon no-index",
	"cached-response lock-expires":     "lock-expired not-yet-stored no-index",
	"cached-response crash-after-save": "lock-expired crash-stored-nothing no-index",
	"unique-replay burst":              "index-refused looked-up",
	"unique-replay last-unit":          "sold-out looked-up",
	"layered gateway-retry":            "waited found-in-redis",
	"layered lock-expires":             "found-in-save",
	"layered redis-down":               "without-redis one-saved",
	"layered other-device":             "desk",
}

// assertCostsAreOnTheTimeline counts as a reader would: arrows, and the statements folded under them.
func assertCostsAreOnTheTimeline(t *testing.T, run *lab.Run) {
	shown := map[string]lab.Cost{}
	for _, e := range run.Events {
		cost := shown[e.Request]
		cost.SQL += len(e.SQL)
		if e.From == lab.Browser && e.To == lab.Shop {
			cost.HTTP++
		} else if e.From == lab.Shop && e.To == lab.Redis {
			cost.RedisCommands++
			if e.Note != lab.NoteSameTrip {
				cost.RedisTrips++
			}
		}
		shown[e.Request] = cost
	}
	for label, cost := range shown {
		assert.Equal(t, run.CostOf(label), cost, "%s %s, request %q", run.Scheme, run.Scenario.Name, label)
	}
}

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
				assert.NotContains(t, labviews.Why(views.LocaleFor("en"), run), views.Missing)
				for _, event := range run.Events {
					what, reply := labviews.Step(views.LocaleFor("en"), event)
					assert.NotContains(t, what+reply, views.Missing)
				}
				if want, pinned := findings[run.Scheme+" "+run.Scenario.Name]; pinned {
					assert.Equal(t, "["+want+"]", fmt.Sprint(run.Findings()), "%s %s", run.Scheme, run.Scenario.Name)
				}
				if run.Scenario.Name != "burst" { // its timeline shows two of the copies
					assertCostsAreOnTheTimeline(t, run)
				}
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

func TestTheLockStaysUntilItsDelete(t *testing.T) {
	l, _ := newLab(t, "", nil)
	events := run(t, l, "layered", "reload").Events
	locked := slices.IndexFunc(events, func(e lab.Event) bool { return e.Act == lab.ActLocked })
	freed := slices.IndexFunc(events, func(e lab.Event) bool { return e.Act == lab.ActDeleted })
	require.Greater(t, freed, locked+2)
	for i, event := range events {
		assert.Equal(t, locked <= i && i < freed, slices.Contains(event.Keys, events[locked].Key), event.Text)
	}
	_, reply := labviews.Step(views.LocaleFor("en"), events[locked])
	assert.Equal(t, "lock acquired", reply)
}

func TestTheDatabaseAloneGivesCorrectness(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		l, _ := newLab(t, backend.RedisURL, backend.NewDatabase)
		notOK := func(scheme checkout.Scheme) (scenarios []string) {
			runs, err := l.Runner.Grid(t.Context(), []*checkout.Scheme{&scheme}, lab.Scenarios())
			require.NoError(t, err)
			require.Len(t, runs, 21)
			for _, run := range runs {
				for _, cost := range run.Costs {
					assert.Zero(t, cost.RedisCommands)
				}
				if run.Verdict != lab.OK {
					scenarios = append(scenarios, run.Scenario.Name)
				}
			}
			return scenarios
		}
		scheme := *checkout.SchemeNamed("unique-replay")
		assert.Equal(t, []string{"two-tabs", "start-over", "other-device"}, notOK(scheme))
		scheme.CartID, scheme.Support = true, true
		assert.Empty(t, notOK(scheme))
	})
}

func TestCostsAreCounted(t *testing.T) {
	l, _ := newLab(t, "", nil)
	token, layered := run(t, l, "token", "reload"), run(t, l, "layered", "reload")
	assert.Equal(t, lab.Cost{HTTP: 1, RedisTrips: 1, RedisCommands: 1, SQL: 1}, token.PerRepeat())
	assert.Equal(t, lab.Cost{HTTP: 2, RedisTrips: 2, RedisCommands: 2, SQL: 13}, token.PerOrder())
	assert.Equal(t, lab.Cost{HTTP: 3, RedisTrips: 4, RedisCommands: 5, SQL: 17}, layered.PerOrder())
}

func TestRunsLeaveNothingBehindAndTouchNothingElse(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	l, server := newLab(t, "", nil)
	redis := cache.Direct(server)
	defer redis.Close()
	require.NoError(t, redis.Set(t.Context(), "oneorder:shop:lock:1", "1", 0).Err())
	for _, scenario := range []string{"redis-flushed", "lock-expires", "crash-after-save", "two-tabs"} {
		run(t, l, "token-lock", scenario)
	}
	_, err := l.PrivateShops.Start(t.Context(), privateshop.Setup{Tester: "tester", Scheme: checkout.Layered})
	require.NoError(t, err)
	l.PrivateShops.CloseAll()

	assert.Equal(t, []string{"oneorder:shop:lock:1"}, redis.Keys(t.Context(), "*").Val())
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}
