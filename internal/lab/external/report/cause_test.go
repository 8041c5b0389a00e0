package report

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/lab"
	"oneorder/internal/lab/external"
)

func TestACauseFitsTheEvidence(t *testing.T) {
	result := func(scenario string, orders int, facts external.Facts) external.Result {
		run := lab.Run{Scenario: lab.Scenario{Name: scenario, Want: 1}, Orders: orders, Verdict: lab.OK}
		if orders > 1 {
			run.Verdict = lab.Duplicate
		}
		return external.Result{Run: run, Facts: facts, Tries: 1}
	}
	accepted := external.Facts{Statuses: map[int]int{200: 50}}
	for cause, results := range map[string][]external.Result{
		"nothing tells a repeat":     {result("reload", 2, external.Facts{}), result("burst", 50, accepted)},
		"a lock that is released":    {result("reload", 2, external.Facts{}), result("burst", 7, accepted)},
		"seems to be kept in memory": {result("crash-after-save", 2, external.Facts{}), result("reload", 1, external.Facts{})},
		"a key in Redis had expired": {result("crash-after-save", 2, external.Facts{Expired: true}), result("reload", 1, external.Facts{})},
	} {
		assert.Contains(t, (&Report{Results: results}).diagnose(results[0]).cause, cause)
	}
}

func TestAnAPIThatSeemsToHaveNoGuardMayReadAnotherHeader(t *testing.T) {
	reload := external.Result{Scenario: lab.Scenario{Name: "reload"}, Verdict: lab.Duplicate}
	burst := external.Result{Scenario: lab.Scenario{Name: "burst"}, Verdict: lab.OK}
	cause := func(header string, results ...external.Result) string {
		return (&Report{KeyHeader: header, Results: results}).diagnose(reload).cause
	}
	assert.Contains(t, cause("Idempotency-Key", reload), "another header than Idempotency-Key")
	assert.NotContains(t, cause("Idempotency-Key", reload, burst), "header")
	assert.NotContains(t, cause("", reload), "header")
}
