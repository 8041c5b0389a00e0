package servers

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// alarm sleeps more exactly than time.Sleep. On Linux an idle Go program waits in whole
// milliseconds, so its timers can be a millisecond late. A kernel timer that is read as a file
// wakes it on time, and holds no thread meanwhile.
type alarm struct {
	fd   int
	file *os.File
}

func newAlarm() (alarm, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return alarm{}, err
	}
	return alarm{fd, os.NewFile(uintptr(fd), "timerfd")}, nil
}

func (a alarm) sleepUntil(due time.Time) error {
	wait := time.Until(due)
	if wait <= 0 {
		return nil
	}
	if err := unix.TimerfdSettime(a.fd, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(wait))}, nil); err != nil {
		return err
	}
	var expirations [8]byte
	_, err := a.file.Read(expirations[:])
	return err
}

func (a alarm) close() { _ = a.file.Close() }
