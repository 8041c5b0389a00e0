package lab

import (
	"context"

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

func (p *player) newRequest(ctx context.Context, browser *shopper.Browser) *Request {
	r := &Request{Browser: browser, run: ctx, timeline: &p.timeline, stalled: make(chan *faults.Gate)}
	p.run.Costs = append(p.run.Costs, &r.Cost)
	return r
}

// submit sends a form, and returns when its request has stalled or ended.
func (p *player) submit(ctx context.Context, step send, form openForm) error {
	r := p.newRequest(ctx, form.browser)
	r.Label, r.Hold, r.Fault = step.as, step.hold, step.fault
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
	return p.await(ctx, s)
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
		return p.submit(ctx, again, openForm{s.reply.Yes, s.form.browser})
	}
	p.endings = append(p.endings, ending{Reply: s.reply, resent: p.timesSent[s.form.Content()] > 1})
	return nil
}
