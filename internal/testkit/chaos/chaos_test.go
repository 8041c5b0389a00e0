//go:build unix && integration

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAShortRunOfEachVariant(t *testing.T) {
	for _, variant := range []string{"postgres", "sqlite", "cluster", "sentinel"} {
		t.Run(variant, func(t *testing.T) {
			t.Parallel() // much of a run is waiting for a fault to end
			r, err := config{Variant: variant, Scheme: "layered", Intents: 800, Faults: 8, Shoppers: 32, Seed: 1}.run(t.Context())
			require.NoError(t, err)
			t.Log(r)
			assert.Empty(t, r.violations)
			assert.GreaterOrEqual(t, r.orders, r.Intents)
			assert.Positive(t, r.traffic.answers["unanswered"], "no fault reached a shopper")
			assert.Positive(t, r.refundedCents)
			assert.Greater(t, r.chargedCents, r.refundedCents)
			assert.Positive(t, r.traffic.others["replace"])
		})
	}
}

func TestTheCheckerFindsTheDuplicatesOfHashLock(t *testing.T) {
	t.Parallel()
	r, err := config{Variant: "postgres", Scheme: "hash-lock", Intents: 200, Faults: 1, Shoppers: 16, Seed: 1}.run(t.Context())
	require.NoError(t, err)
	assert.Contains(t, rulesOf(r.violations), noDuplicate)
}
