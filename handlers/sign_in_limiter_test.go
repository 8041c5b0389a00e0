package handlers

import (
	"context"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/clock"
)

func TestOnlyWrongPasswordsCountHoweverManyAttemptsRunAtOnce(t *testing.T) {
	same, each := func(int) string { return "same" }, strconv.Itoa
	for name, row := range map[string]struct {
		client, email func(int) string
		limit         int64
	}{
		"one client at one account": {same, same, 10},
		"one client":                {same, each, 60},
		"one account":               {each, same, 100},
	} {
		for wrong, want := range map[bool]int64{true: row.limit, false: 150} {
			synctest.Test(t, func(t *testing.T) {
				limiter, gate := newSignInLimiter(new(clock.Wall)), make(chan struct{})
				var checked, refused atomic.Int64
				for i := range 150 {
					go func() {
						finish, err := limiter.signIn(t.Context(), row.client(i), row.email(i))
						if err != nil {
							assert.ErrorIs(t, err, errAttempts)
							refused.Add(1)
							return
						}
						checked.Add(1)
						<-gate
						finish(wrong)
					}()
				}
				synctest.Wait()
				assert.Equal(t, row.limit, checked.Load(), name)
				close(gate)
				synctest.Wait()
				assert.Equal(t, want, checked.Load(), name)
				assert.Equal(t, 150-want, refused.Load(), name)
			})
		}
	}
}

func TestASignInStopsWaitingWhenItsClientLeaves(t *testing.T) {
	limiter := newSignInLimiter(new(clock.Wall))
	left, leave := context.WithCancel(t.Context())
	for range 10 {
		_, err := limiter.signIn(left, "client", "email")
		require.NoError(t, err)
	}
	leave()
	_, err := limiter.signIn(left, "client", "email")
	assert.ErrorIs(t, err, context.Canceled)
}
