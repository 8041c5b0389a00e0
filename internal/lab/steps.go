package lab

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"oneorder/internal/faults"
	"oneorder/internal/shopper"
)

// step is one action in a scenario.
type step interface {
	play(ctx context.Context, p *player) error
}

// open fills the cart, opens the checkout and types the details into its form.
type open struct {
	form       int             // 0 or 1, by which send finds it
	sameCart   bool            // add nothing to the cart first
	newBrowser bool            // use another browser, which has no cookies
	details    shopper.Details // the sample's, if empty
}

func (s open) play(ctx context.Context, p *player) error {
	browser := p.forms[0].browser
	if s.newBrowser {
		p.timeline.note(ctx, Browser, "new-browser")
	}
	if browser == nil || s.newBrowser {
		browser = p.target.NewBrowser()
	}
	form, err := p.target.OpenForm(ctx, p.newRequest(ctx, "", browser), cmp.Or(s.details, shopper.Sample()), !s.sameCart)
	p.forms[s.form] = openForm{form, browser}
	return err
}

// send submits a form. If the request is held, or waits for the lock of one that is, the scenario
// goes on without it until a release.
type send struct {
	as      string // the request's label
	form    int
	hold    faults.Point
	fault   faults.Fault
	unseen  bool   // the shopper never sees the reply, and so does nothing about it
	click   bool   // it is a second click on the same page, which a grey button swallows
	confirm bool   // the shopper says yes if asked whether a second order is meant
	address string // the shopper first changes the address to this
	quiet   bool   // the timeline leaves it out
	retry   bool   // it is already a second try, so there is no third
}

func (s send) play(ctx context.Context, p *player) error {
	form := p.forms[s.form]
	if s.address != "" {
		form.Form = form.Corrected(s.address)
	}
	if s.click && form.Greys() {
		p.timeline.note(ctx, Browser, "grey")
		p.run.Cause = causeGreyButton
		return nil
	}
	return p.submit(ctx, s, form)
}

// release lets the requests with these labels run to their end, one after the other.
type release []string

func (s release) play(ctx context.Context, p *player) error {
	for _, label := range s {
		if submission, sent := p.submissions[label]; sent {
			if err := p.finish(ctx, submission); err != nil {
				return err
			}
		}
	}
	return nil
}

// burst sends copies of the form, and has them all inside the shop before any is saved.
type burst struct{ copies int }

func (s burst) play(ctx context.Context, p *player) error {
	const shown = 2 // in the timeline
	var all release
	for i := range s.copies {
		all = append(all, strconv.Itoa(i+1))
		if err := (send{as: all[i], hold: faults.BeforeSave, quiet: i >= shown}).play(ctx, p); err != nil {
			return err
		}
	}
	p.timeline.note(ctx, Browser, "burst-sent")
	err := all.play(ctx, p)
	p.timeline.note(ctx, Browser, "burst-done")
	return err
}

// say tells the reader of the timeline what the shopper does next. It is a message key under "step.".
type say string

func (s say) play(ctx context.Context, p *player) error {
	p.timeline.note(ctx, Browser, string(s))
	return nil
}

// play makes each Change a step too.
func (c Change) play(ctx context.Context, p *player) error {
	if err := p.target.Apply(ctx, c); err != nil {
		return err
	}
	lane, fault := Database, false
	switch c {
	case ExpireLocks, FlushRedis, StopRedis:
		lane, fault = Redis, true
	case Restart:
		lane, fault = Shop, true
	}
	p.timeline.record(ctx, Event{From: lane, To: lane, Note: string(c), Fault: fault})
	return nil
}

// workDesk has the support desk find and cancel the duplicate, if the shop has a desk.
type workDesk struct{}

func (workDesk) play(ctx context.Context, p *player) error {
	switch err := FindCases.play(ctx, p); {
	case errors.Is(err, errors.ErrUnsupported):
		p.timeline.note(ctx, Shop, "no-desk")
		return nil
	case errors.Is(err, ErrNoCase):
		p.timeline.note(ctx, Database, "no-case")
		return nil
	case err != nil:
		return err
	}
	p.run.Cause = causeDesk
	return KeepFirst.play(ctx, p)
}
