package lab

import (
	"context"
	"maps"
	"slices"

	"oneorder/internal/faults"
	"oneorder/internal/shopper"
)

// player acts out one scenario as its shopper.
//
// Only one request moves at a time. The player starts or releases a request, and then does nothing
// until that request has ended or stalled. So a race goes the same way in every run.
type player struct {
	target   Target
	run      *Run
	timeline timeline

	forms       [2]openForm
	submissions map[string]*submission // by label
	timesSent   map[string]int         // by the form's content
	endings     []ending
}

// openForm is a checkout form that is filled in and waits in a browser.
type openForm struct {
	Form
	browser *shopper.Browser
}

// submission is a form on its way.
type submission struct {
	send
	form    openForm
	request *Request
	gate    *faults.Gate // at which it is stalled; nil once it has ended

	done  chan struct{} // closed when the next two are set
	reply Reply
	err   error
}

func newPlayer(target Target, run *Run) *player {
	return &player{
		target: target, run: run, timeline: timeline{target: target},
		submissions: map[string]*submission{}, timesSent: map[string]int{},
	}
}

// play takes the steps, and returns the shop's state at the end.
func (p *player) play(ctx context.Context, steps []step) (State, error) {
	for _, step := range steps {
		if err := step.play(ctx, p); err != nil {
			return State{}, err
		}
	}
	// A scheme may make a request wait where the scenario does not expect it.
	for _, label := range slices.Sorted(maps.Keys(p.submissions)) {
		if err := p.finish(ctx, p.submissions[label]); err != nil {
			return State{}, err
		}
	}
	if err := p.target.Settle(ctx); err != nil {
		return State{}, err
	}
	return p.target.State(ctx)
}

func (p *player) newRequest(ctx context.Context, label string, browser *shopper.Browser) *Request {
	r := &Request{Label: label, Browser: browser, run: ctx, timeline: &p.timeline, stalled: make(chan *faults.Gate)}
	p.run.Costs, p.run.labels = append(p.run.Costs, &r.Cost), append(p.run.labels, label)
	return r
}

// submit sends a form, and returns when its request has stalled or ended.
func (p *player) submit(ctx context.Context, step send, form openForm) error {
	r := p.newRequest(ctx, step.as, form.browser)
	r.Hold, r.Fault = step.hold, step.fault
	if step.unseen {
		r.Browser = form.browser.Deaf()
	}
	if step.quiet {
		r.timeline = nil
	}
	s := &submission{send: step, form: form, request: r, done: make(chan struct{})}
	p.submissions[step.as] = s
	p.timesSent[form.Content()]++
	go func() {
		defer close(s.done)
		s.reply, s.err = p.target.Submit(ctx, r, form.Form)
	}()
	alone := !p.anyStalled()
	if err := p.await(ctx, s); err != nil || step.hold != 0 || !alone {
		return err
	}
	return p.finish(ctx, s) // if it waits, it can only be for time to pass
}

func (p *player) anyStalled() bool {
	for _, s := range p.submissions {
		if s.gate != nil {
			return true
		}
	}
	return false
}

// finish releases a submission as often as it stalls, until it has ended.
func (p *player) finish(ctx context.Context, s *submission) error {
	for s.gate != nil {
		s.gate.Open()
		if err := p.await(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) await(ctx context.Context, s *submission) error {
	select {
	case s.gate = <-s.request.stalled:
		return nil
	case <-s.done:
		s.gate = nil
		return p.react(ctx, s)
	}
}

// react does what the shopper would about a reply, or about getting none.
func (p *player) react(ctx context.Context, s *submission) error {
	if s.err != nil && s.fault == "" { // the scenario did not ask for this failure
		return s.err
	}
	if s.fault == faults.Crash {
		if err := Restart.play(ctx, p); err != nil {
			return err
		}
	}
	failed := s.err != nil || s.reply.Failed
	again := send{as: s.as + "′", confirm: s.confirm, quiet: s.quiet, retry: true}
	switch {
	case s.unseen && p.run.Cause != causeGreyButton: // with the second click swallowed, the first reply is seen after all
		return nil
	case failed && !s.retry:
		if !s.quiet {
			p.timeline.note(ctx, Browser, "resend")
		}
		return p.submit(ctx, again, s.form)
	case s.confirm && s.reply.Yes != nil:
		p.timeline.note(ctx, Browser, "confirm")
		again.confirm = false // a shop that asks for ever does not get an answer for ever
		return p.submit(ctx, again, openForm{s.reply.Yes, s.form.browser})
	}
	p.endings = append(p.endings, ending{Reply: s.reply, label: s.as, resent: p.timesSent[s.form.Content()] > 1})
	return nil
}
