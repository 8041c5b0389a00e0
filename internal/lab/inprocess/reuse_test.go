package inprocess_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/cache"
	"oneorder/internal/checkout"
	"oneorder/internal/lab"
)

func TestAReusingRunnerPlaysACellOnceInItsPeriod(t *testing.T) {
	server, err := cache.Open("")
	require.NoError(t, err)
	l := app.NewLab(server, nil)
	defer l.Close()
	reload, _ := lab.ScenarioNamed("reload")
	token := checkout.SchemeNamed("token")

	runner := l.Runner.Reusing(time.Hour)
	runs, err := runner.Grid(t.Context(), []*checkout.Scheme{token, token, checkout.Layered}, []lab.Scenario{reload, reload.WithoutRedis()})
	require.NoError(t, err)
	assert.Same(t, runs[0], runs[1])
	assert.Equal(t, []lab.Verdict{lab.Confusing, lab.OK, lab.Lost}, []lab.Verdict{runs[0].Verdict, runs[2].Verdict, runs[3].Verdict})
	again, err := runner.Run(t.Context(), token, reload)
	require.NoError(t, err)
	assert.Same(t, runs[0], again)

	brief := l.Runner.Reusing(time.Millisecond)
	first, err := brief.Run(t.Context(), token, reload)
	require.NoError(t, err)
	assert.Eventually(t, func() bool {
		later, err := brief.Run(t.Context(), token, reload)
		return err == nil && later != first
	}, 30*time.Second, time.Millisecond)
}
