package accounts

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnePasswordIsHashedAtATimeAndAnAbandonedOneNotAtAll(t *testing.T) {
	stored, err := hashPassword(t.Context(), "password")
	require.NoError(t, err)
	for name, work := range map[string]func(context.Context) error{
		"signing up":      func(ctx context.Context) error { _, err := hashPassword(ctx, "password"); return err },
		"signing in":      func(ctx context.Context) error { return checkPassword(ctx, "password", stored) },
		"unknown address": func(ctx context.Context) error { return checkPassword(ctx, "password", "") },
	} {
		synctest.Test(t, func(t *testing.T) {
			require.True(t, hashing.TryAcquire(1)) // as another shop in this process would
			defer hashing.Release(1)
			ctx, abandon := context.WithCancel(t.Context())
			done := make(chan error, 1)
			go func() { done <- work(ctx) }()
			synctest.Wait()
			assert.Empty(t, done, name)
			abandon()
			assert.ErrorIs(t, <-done, context.Canceled, name)
		})
	}
}
