//go:build unix && !linux

package servers

import "time"

// alarm is time.Sleep. Only Linux needs something finer: see alarm_linux.go.
type alarm struct{}

func newAlarm() (alarm, error) { return alarm{}, nil }

func (alarm) sleepUntil(due time.Time) error {
	time.Sleep(time.Until(due))
	return nil
}

func (alarm) close() {}
