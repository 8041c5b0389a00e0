package lesson_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/cache"
	"oneorder/internal/lab"
	"oneorder/internal/lab/inprocess"
	"oneorder/internal/lab/lesson"
)

func newRunner(t *testing.T) *inprocess.Runner {
	server, err := cache.Open("")
	require.NoError(t, err)
	l := app.NewLab(server, nil)
	t.Cleanup(func() { require.NoError(t, l.Close()) })
	return l.Runner
}

func TestEveryClaimIsTrueOfItsCell(t *testing.T) {
	runner, passages := newRunner(t), lesson.FollowUps()
	for _, step := range lesson.Steps() {
		passages = append(passages, step.Explain, step.Fix)
		assert.Contains(t, step.Guesses(), step.Question().Verdict, step.Name)
	}
	for _, passage := range passages {
		checked, err := passage.Check(t.Context(), runner)
		require.NoError(t, err)
		for i, run := range checked.Runs {
			found := lesson.Claim{Scheme: run.Scheme, Scenario: run.Scenario.Name, Verdict: run.Verdict, Orders: run.Orders, Cause: run.Cause}
			assert.Equal(t, passage.Claims[i], found, passage.Text)
		}
	}
}

func TestTheDatabaseGivesCorrectnessAndRedisAbsorbsRepeats(t *testing.T) {
	c, err := lesson.Conclude(t.Context(), newRunner(t))
	require.NoError(t, err)
	assert.Len(t, c.Advice.With(lab.OK), 8)
	assert.Positive(t, c.Advice.RedisCommands())
	assert.Len(t, c.Key.With(lab.OK), 18)
	assert.Zero(t, c.Key.RedisCommands())
	assert.Len(t, c.NoRedis.With(lab.OK), 21)
	for _, run := range c.NoRedis {
		assert.Equal(t, string(lab.StopRedis), run.Events[0].Note)
		for _, event := range run.Events {
			assert.Empty(t, event.Keys, "%s wrote to Redis", run.Scenario.Name)
		}
	}
	for _, event := range c.Repeat.Runs[0].Events {
		assert.False(t, event.Request == "A′" && event.To == lab.Database && event.Outcome != "", "the repeat reached the writer")
	}
	assert.True(t, c.Holds())

	c.NoRedis[0].Verdict = lab.Duplicate
	assert.False(t, c.Holds())
}
