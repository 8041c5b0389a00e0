package inprocess

import (
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
)

// Reusing returns a runner that shares this one's turns, and plays a cell at most once in a period,
// however many callers ask for it. They get the same Run, and must not change it.
//
// A scheme cannot change while the process lives. A run still expires, because a busy machine or a
// pause of Redis may have spoiled it.
func (r *Runner) Reusing(period time.Duration) *Runner {
	reusing := *r
	reusing.recent = &recentRuns{period: period}
	return &reusing
}

// recentRuns holds one run of each cell at most.
type recentRuns struct {
	period  time.Duration
	runs    sync.Map // of *lab.Run, by cellKey
	playing singleflight.Group
}

func cellKey(scheme *checkout.Scheme, scenario lab.Scenario) string {
	return fmt.Sprint(scheme.Name, " ", scenario.Name, " ", scenario.LacksRedis())
}

// find returns nil if the cell has no recent run. A nil recentRuns has none.
func (c *recentRuns) find(key string) *lab.Run {
	if c == nil {
		return nil
	}
	kept, _ := c.runs.Load(key)
	run, _ := kept.(*lab.Run)
	return run
}

// findOrPlay keeps a Failed run too, since a scheme that hangs is the dearest to play. It keeps no error.
func (c *recentRuns) findOrPlay(key string, play func() (*lab.Run, error)) (*lab.Run, error) {
	run, err, _ := c.playing.Do(key, func() (any, error) {
		if run := c.find(key); run != nil {
			return run, nil
		}
		run, err := play()
		if err == nil {
			c.runs.Store(key, run)
			time.AfterFunc(c.period, func() { c.runs.Delete(key) })
		}
		return run, err
	})
	return run.(*lab.Run), err
}
