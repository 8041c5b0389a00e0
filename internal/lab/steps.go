package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"oneorder/internal/shopper"
)

// step is one line of a scenario.
type step interface {
	play(ctx context.Context, p *player) error
}

const product = "mug"

// open fills the cart and opens its checkout form, the first or the second of the scenario.
type open struct {
	form                 int
	sameCart, newBrowser bool
	details              shopper.Details // the sample's, if empty
}

func (s open) play(ctx context.Context, p *player) (err error) {
	browser := p.forms[0].browser
	if s.newBrowser {
		p.note(Browser, "new-browser")
	}
	if browser == nil || s.newBrowser {
		browser = p.newBrowser()
	}
	if !s.sameCart {
		if err := browser.Add(ctx, product, 1); err != nil {
			return err
		}
	}
	view := p.newRequest("")
	p.forms[s.form].browser = browser
	p.forms[s.form].Form, err = view.from(browser).Checkout(ctx, cmp.Or(s.details, shopper.Sample()))
	return err
}

// send submits a form. A request that is held, or waits for a lock behind a held one, stays so until released.
type send struct {
	as      string
	form    int
	hold    point
	fault   Switch
	unseen  bool   // nobody sees the reply, so nothing is resent
	click   bool   // it is a click on the same page, which a grey button swallows
	confirm bool   // say yes to a question
	address string // correct the address first
	quiet   bool   // leave it out of the timeline
	retry   bool   // it is the one resend
}

func (s send) play(ctx context.Context, p *player) error {
	form := p.forms[s.form]
	if s.address != "" {
		form.Form = form.With("address", s.address)
	}
	if s.click && form.Greys {
		p.note(Browser, "grey")
		p.run.Cause = "grey"
		return nil
	}
	return p.start(ctx, s, form)
}

// release lets requests run to their end, one after the other.
type release []string

func (s release) play(ctx context.Context, p *player) error {
	for _, label := range s {
		if r := p.requests[label]; r != nil {
			if err := p.finish(ctx, r); err != nil {
				return err
			}
		}
	}
	return nil
}

// burst has all its copies inside the shop before any of them is saved.
type burst struct{ copies int }

func (s burst) play(ctx context.Context, p *player) error {
	const shown = 2
	var all release
	for i := range s.copies {
		all = append(all, strconv.Itoa(i+1))
		if err := (send{as: all[i], hold: beforeSave, quiet: i >= shown}).play(ctx, p); err != nil {
			return err
		}
	}
	p.note(Browser, "burst-sent")
	err := all.play(ctx, p)
	p.note(Browser, "burst-done")
	return err
}

// say tells the reader of the timeline what the shopper does next.
type say string

func (s say) play(_ context.Context, p *player) error {
	p.note(Browser, string(s))
	return nil
}

type dropKeys struct{ start, note string }

func (s dropKeys) play(_ context.Context, p *player) error {
	err := p.keys.drop(s.start)
	p.fault(Redis, s.note)
	return err
}

type stopRedis struct{}

func (stopRedis) play(_ context.Context, p *player) error {
	p.redisDown.Store(true)
	p.fault(Redis, "redis-down")
	return nil
}

type lastUnit struct{}

func (lastUnit) play(ctx context.Context, p *player) error {
	catalogue, err := p.Store.Catalogue()
	if err != nil {
		return err
	}
	edited, _ := catalogue.Find(product)
	shown := edited.Stock
	edited.Stock = 1
	p.note(Database, "last-unit")
	return p.Store.EditProduct(ctx, edited, shown)
}

// clearQueue is an agent who keeps the first order of the case, if the scheme has a desk.
type clearQueue struct{}

func (clearQueue) play(ctx context.Context, p *player) error {
	if !p.run.Scheme.Support {
		p.note(Shopfront, "no-desk")
		return nil
	}
	if err := p.Desk.Check(ctx); err != nil {
		return err
	}
	p.note(Database, "flagged")
	agent := p.newBrowser()
	page, err := agent.Get(ctx, "/desk")
	if err == nil {
		page, err = agent.Get(ctx, page.Find(".queue a").AttrOr("href", "/desk"))
	}
	if err == nil {
		page, err = agent.Submit(ctx, page.Form("form:has([name=version])"))
	}
	if err != nil || page.Redirect == nil {
		return errors.Join(fmt.Errorf("the agent could not decide a case under %s", p.run.Scheme.Name), err)
	}
	p.note(Database, "agent")
	p.run.Cause = "desk"
	return nil
}
