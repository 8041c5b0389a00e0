package external

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync"
	"time"

	"oneorder/internal/shopper"
)

// lineUpWait is how long a request may take to get ready, before the next is lined up. A server that
// takes one connection at a time lets only a few get ready at all.
const lineUpWait = 20 * time.Millisecond

// race is requests that arrive together. Nothing outside a shop can hold a request before its save.
// So each is held just short of the shop instead, and then all are let go at once.
//
// Holding back only the last byte makes the closest race for a shop that reads the body first. But a
// shop that acts on the headers alone would not wait, so every other try holds back the whole request.
type race struct {
	lastByte bool
	started  chan struct{}
	running  sync.WaitGroup
	runners  []*runner
}

// runner is one request of a race. Its answer and error may be read once the race has been run.
type runner struct {
	answer answer
	err    error
}

// lineUp connects a request, and leaves it waiting.
func (r *race) lineUp(ctx context.Context, n *network, browser *shopper.Browser, c call) *runner {
	run, held := new(runner), &hold{race: r, done: ctx.Done(), ready: make(chan struct{}, 1)}
	r.runners = append(r.runners, run)
	r.running.Go(func() { run.answer, run.err = n.send(ctx, browser, c, true, held) })
	select {
	case <-held.ready:
	case <-time.After(lineUpWait):
	}
	return run
}

// run lets all go, and returns when each has its answer.
func (r *race) run() {
	close(r.started)
	r.running.Wait()
}

// failure says why the race shows nothing, if it does not. A crowded server may drop some
// connections, and their shoppers then resend. But at least two must have got in together.
func (r *race) failure() error {
	entered, cause := 0, errThrottled
	for _, run := range r.runners {
		switch {
		case errors.Is(run.err, errHangs):
			return run.err
		case run.err != nil:
			cause = run.err
		case run.answer.statuses[run.answer.forwards()] != http.StatusTooManyRequests:
			entered++
		}
	}
	if entered < 2 {
		return cause
	}
	return nil
}

// hold is where one request waits for its race to start.
type hold struct {
	race  *race
	done  <-chan struct{}
	ready chan struct{}
}

// apply makes a request wait at the hold. A nil hold leaves it as it is.
func (h *hold) apply(request *http.Request, body []byte) *http.Request {
	if h == nil {
		return request
	}
	if last := len(body) - 1; h.race.lastByte && last > 0 {
		// A 307 or 308 may come before the last byte. The request that it forwards then waits here too.
		request.GetBody = func() (io.ReadCloser, error) {
			return io.NopCloser(io.MultiReader(bytes.NewReader(body[:last]), h, bytes.NewReader(body[last:]))), nil
		}
		request.Body, _ = request.GetBody()
		return request
	}
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { h.wait() }}
	return request.WithContext(httptrace.WithClientTrace(request.Context(), trace))
}

// Read makes the hold an empty part of a body, which ends when the race starts.
func (h *hold) Read([]byte) (int, error) {
	h.wait()
	return 0, io.EOF
}

func (h *hold) wait() {
	select {
	case h.ready <- struct{}{}:
	default:
	}
	select {
	case <-h.race.started:
	case <-h.done:
	}
}
