package checkout_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/cache"
	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/privateshop"
	"oneorder/views"
	"oneorder/views/labviews"
)

func newLab(t *testing.T) *app.Lab {
	server, err := cache.Open("")
	require.NoError(t, err)
	l := app.NewLab(server, nil)
	t.Cleanup(func() { require.NoError(t, l.Close()) })
	return l
}

func play(t *testing.T, l *app.Lab, scheme *checkout.Scheme, name string) *lab.Run {
	scenario, ok := lab.ScenarioNamed(name)
	assert.True(t, ok, name)
	run, err := l.Runner.Run(t.Context(), scheme, scenario)
	assert.NoError(t, err)
	return run
}

func TestTheLabSaysWhatAStudentsSchemeDid(t *testing.T) {
	l := newLab(t)
	for _, row := range []struct {
		scheme, scenario string
		verdict          lab.Verdict
		why              string
	}{
		{"panics", "reload", lab.Failed, `panicked at export_test.go:\d+: assignment to entry in nil map`},
		{"panics", "burst", lab.Failed, "panicked"},
		{"spins", "gateway-retry", lab.Failed, "loops"},
		{"insists", "redis-down", lab.Failed, "loops"}, // after the first error, its commands are not even sent
		{"forgets the TTL", "reload", lab.Failed, "no TTL"},
		{"says nothing", "reload", lab.Failed, `answered ""`},
		{"pretends", "reload", lab.Failed, "no order's receipt"},
		{"refuses", "reload", lab.Lost, "^The scheme answered without trying to save"}, // it blames the index, which it never met
		{"refuses", "other-device", lab.Lost, "without trying to save"},
		{"saves twice", "lost-request", lab.Duplicate, "more than once"},
		{"always asks", "second-order", lab.Lost, "without trying to save"},
		{"waits and defers", "two-shoppers", lab.OK, "Each order was saved"},
		{"waits and defers", "lock-expires", lab.Duplicate, "had expired"},
		{"waits and defers", "crash-after-save", lab.Confusing, "waited.*found its lock taken"}, // a dead process runs no deferred call
	} {
		run := play(t, l, checkout.Drafts()[row.scheme], row.scenario)
		assert.Equal(t, row.verdict, run.Verdict, row)
		assert.Regexp(t, row.why, labviews.Reason(views.LocaleFor("en"), run), row)
		assert.NotEmpty(t, run.Events, row)
	}
}

func TestASchemeThatHangsFails(t *testing.T) {
	l, end := newLab(t), make(chan struct{})
	defer close(end)
	l.Runner.Patience = 200 * time.Millisecond
	run := play(t, l, checkout.Hanging(make(chan struct{}, 1), end), "reload")
	assert.Equal(t, lab.Failed, run.Verdict)
	assert.Contains(t, run.Error, "hung")
}

func TestHungRunsKeepNoOtherWaiting(t *testing.T) {
	l, began, end := newLab(t), make(chan struct{}, 16), make(chan struct{})
	l.Runner.Patience = time.Hour
	var hung sync.WaitGroup
	for range 4 { // as many as run at once
		hung.Go(func() { play(t, l, checkout.Hanging(began, end), "lost-request") })
		<-began
	}
	run := play(t, l, checkout.SchemeNamed("unique-replay"), "reload")
	close(end)
	hung.Wait()
	require.NotNil(t, run)
	assert.Equal(t, lab.OK, run.Verdict)
}

func TestAPrivateShopLogsWhatAStudentsSchemeDid(t *testing.T) {
	l := newLab(t)
	for _, row := range []struct {
		scheme  string
		on      []privateshop.Switch
		mistake string
	}{
		{"panics", nil, `panicked at export_test.go:\d+`},
		{"insists", []privateshop.Switch{privateshop.RedisDown}, "loops"},
		{"polls", nil, "loops"},
		{"says nothing", nil, `answered ""`},
		{"pretends", nil, "no order's receipt"},
		{"forgets the TTL", nil, "no TTL"},
	} {
		shop, err := l.PrivateShops.Start(t.Context(), privateshop.Setup{Scheme: checkout.Drafts()[row.scheme], Recipe: privateshop.Recipe{Switches: row.on}})
		require.NoError(t, err)
		require.NoError(t, shop.Do("", privateshop.Action{Lever: privateshop.OtherBrowser}))
		var panel privateshop.Panel
		require.Eventually(t, func() bool {
			panel, err = shop.Panel(t.Context())
			return err == nil && len(panel.Arrivals) == 1 && panel.Arrivals[0].Stage == privateshop.Ended
		}, 30*time.Second, time.Millisecond, row)
		assert.Empty(t, panel.Arrivals[0].Outcome, row)
		assert.Regexp(t, row.mistake, panel.Arrivals[0].Mistake, row)
	}
}
