package external

import (
	"time"

	"oneorder/internal/lab"
)

// Skipped is the verdict on a scenario that was not played.
const Skipped lab.Verdict = "skipped"

// Result is the worst try of one scenario.
type Result struct {
	lab.Run
	Facts
	Race      bool // its outcome is a matter of chance
	Tries     int  // that were made; the first that fails is the last
	Copies    int  // in the burst, if they were fewer than the lab's
	Took      time.Duration
	Why       string // it was skipped
	Throttled bool   // it was skipped for a rate limit, and not for a missing flag
	Script    string // shell commands that do the same with curl
}

// Facts is what was seen in a try, beyond its timeline.
type Facts struct {
	Statuses     map[int]int // how many submissions ended on each; 0 stands for no answer
	KilledBefore string      // the write to Redis before which the shop was killed, if there was one
	Expired      bool        // a key in Redis expired while the shop was dead
}

// Failed reports whether the shop has too many orders or too few.
func (r Result) Failed() bool { return r.Verdict == lab.Duplicate || r.Verdict == lab.Lost }

func (s Scenario) skipped(why string) Result {
	return Result{Scenario: s.Scenario, Verdict: Skipped, Why: why}
}
