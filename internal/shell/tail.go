package shell

import (
	"io"
	"os"
	"sync"
	"time"
)

const tailSize = 16 << 10

// tail keeps the end of what is written to its pipe. Unlike the pipe that os/exec would make, it
// does not make Wait wait for a process that the command has left in the background.
type tail struct {
	pipe  *os.File
	ended chan struct{} // closed when no process has the pipe open

	mu   sync.Mutex
	text []byte
}

func newTail() (*tail, error) {
	from, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	t := &tail{pipe: to, ended: make(chan struct{})}
	go func() {
		defer close(t.ended)
		defer from.Close()
		_, _ = io.Copy(t, from) // what was read before an error is all there is
	}()
	return t, nil
}

func (t *tail) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, more...)
	t.text = t.text[max(0, len(t.text)-tailSize):]
	return len(more), nil
}

func (t *tail) awaitEnd(limit time.Duration) {
	select {
	case <-t.ended:
	case <-time.After(limit):
	}
}

// String first waits a moment for what is still in the pipe.
func (t *tail) String() string {
	t.awaitEnd(500 * time.Millisecond)
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
