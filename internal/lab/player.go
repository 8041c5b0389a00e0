package lab

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"oneorder/internal/checkout"
	"oneorder/internal/shopper"
	"oneorder/models"
)

// player plays one run. Only one request moves at a time: the rest have ended, or are parked at a
// gate or asleep on the run's clock. That is what makes every run of a cell give the same result.
type player struct {
	sandbox
	run       *Run
	site      string
	transport *http.Transport
	abandoned <-chan struct{}
	inFlight  sync.WaitGroup

	forms    [2]openForm
	requests map[string]*request // by label
	sent     map[string]int      // how often each form body has been sent
	seen     []ending

	byTag     sync.Map // of *request, for the server's side
	now       atomic.Int64
	redisDown atomic.Bool
	recorder
}

type openForm struct {
	shopper.Form
	browser *shopper.Browser
}

// point is where a request can be held. A scheme with no lock is held before its save instead.
type point int

const (
	beforeLock point = iota + 1
	beforeSave
)

// request is one view or submission of a form, with the redirect that follows it.
type request struct {
	send
	tag    string
	form   openForm
	cost   Cost
	report checkout.Report
	asleep time.Duration

	parked, resume, done chan struct{}
	page                 *shopper.Page
	err                  error
	ended                bool
}

const tagHeader = "Lab-Request"

func newPlayer(run *Run, abandoned <-chan struct{}) *player {
	p := &player{run: run, abandoned: abandoned, requests: map[string]*request{}, sent: map[string]int{}}
	p.transport = &http.Transport{DisableCompression: true}
	p.now.Store(time.Now().UnixNano())
	return p
}

func (p *player) newBrowser() *shopper.Browser { return shopper.NewBrowser(p.site, p.transport) }

func (p *player) newRequest(label string) *request {
	r := &request{tag: strconv.Itoa(len(p.run.Costs)), parked: make(chan struct{}), resume: make(chan struct{}), done: make(chan struct{})}
	p.requests[label], p.run.Costs = r, append(p.run.Costs, &r.cost)
	p.byTag.Store(r.tag, r)
	return r
}

func (r *request) from(browser *shopper.Browser) *shopper.Browser {
	return browser.Tab(tagHeader, r.tag)
}

// start sends a form, and returns when the request has parked or has been seen to its end.
func (p *player) start(ctx context.Context, s send, form openForm) error {
	r := p.newRequest(s.as)
	r.send, r.form = s, form
	p.sent[form.Values.Encode()]++
	browser := form.browser
	if s.unseen {
		browser = browser.Deaf()
	}
	go func() {
		defer close(r.done)
		r.page, r.err = r.from(browser).Submit(ctx, form.Form)
	}()
	select {
	case <-r.parked:
		return nil
	case <-r.done:
		return p.react(ctx, r)
	}
}

// finish resumes a request until it ends. Time passes only when it has asked to sleep.
func (p *player) finish(ctx context.Context, r *request) error {
	for !r.ended {
		if err := p.advance(r.asleep); err != nil {
			return err
		}
		select {
		case r.resume <- struct{}{}:
		case <-r.done:
		}
		select {
		case <-r.parked:
		case <-r.done:
			return p.react(ctx, r)
		}
	}
	return nil
}

// react is what the scripted shopper does about a reply.
func (p *player) react(ctx context.Context, r *request) error {
	r.ended = true
	if r.err != nil && r.fault == "" {
		return r.err
	}
	if r.fault == crash {
		if err := p.advance(restartTime); err != nil {
			return err
		}
		p.fault(Shopfront, "restart")
	}
	again := send{as: r.as + "′", confirm: r.confirm, retry: true}
	switch failed := r.err != nil || r.page.Status >= http.StatusInternalServerError; {
	case r.unseen && p.run.Cause != "grey":
		return nil
	case failed && !r.retry:
		p.note(Browser, "resend")
		return p.start(ctx, again, r.form)
	case !failed && r.confirm && r.page.Outcome() == string(models.Ask):
		p.note(Browser, "confirm")
		return p.start(ctx, again, openForm{r.page.Press("[name=again]"), r.form.browser})
	}
	p.seen = append(p.seen, ending{
		told: cmp.Or(r.page.Outcome(), string(models.Unknown)), cause: string(r.report.Outcome) + "-" + string(r.report.Layer),
		resend: p.sent[r.form.Values.Encode()] > 1, onOrder: r.page.IsOrder(), namesOrder: r.page.Order() != "",
	})
	return nil
}

// restartTime is longer than any scheme's lock.
const restartTime = 90 * time.Second

func (p *player) advance(d time.Duration) error {
	p.now.Add(int64(d))
	return p.keys.expire()
}

// park is called inside the shop, by the request's own goroutine.
func (p *player) park(r *request) {
	select {
	case r.parked <- struct{}{}:
	case <-p.abandoned:
	}
	select {
	case <-r.resume:
	case <-p.abandoned:
	}
}
