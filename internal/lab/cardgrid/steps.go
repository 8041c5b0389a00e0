package cardgrid

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"oneorder/handlers"
	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/internal/lab"
	"oneorder/internal/lab/throwaway"
	"oneorder/internal/shopper"
	"oneorder/internal/stripe/testprovider"
	"oneorder/models"
)

// step is one thing that the shopper, the provider, the shop or the lab does. A tab is named by a letter.
type step func(context.Context, *player) error

func inTurn(steps ...step) step {
	return func(ctx context.Context, p *player) error {
		for _, s := range steps {
			if err := s(ctx, p); err != nil {
				return err
			}
		}
		return nil
	}
}

// order places an order in tab A with the card chosen, which leads to a payment page.
func order(ctx context.Context, p *player) error {
	if err := p.browser.Add(ctx, "mug", 1); err != nil {
		return err
	}
	form, err := p.browser.Checkout(ctx, shopper.Sample())
	if err != nil {
		return err
	}
	return p.submit(ctx, "A", form.With("payment", checkout.Card))
}

// pressPay presses the order's Pay button in tab B.
func pressPay(ctx context.Context, p *player) error {
	return p.submit(ctx, "B", shopper.Form{Action: "/orders/" + p.books.Order + "/pay"})
}

func cancel(ctx context.Context, p *player) error {
	return p.submit(ctx, "C", shopper.Form{Action: "/orders/" + p.books.Order + "/cancel"})
}

// pay pays on the page that a tab shows, and follows the provider back to the shop.
func pay(tab string) step { return card(tab, "pay") }

func decline(tab string) step { return card(tab, "decline") }

func card(tab, button string) step {
	return func(ctx context.Context, p *player) error {
		if p.pages[tab] == "" {
			return fmt.Errorf("tab %s was given no payment page", tab)
		}
		return p.submit(ctx, tab, shopper.Form{Action: handlers.TestProviderPath + "/" + p.pages[tab], Values: url.Values{"card": {button}}})
	}
}

// submit sends a form, and records the page on which it ends.
func (p *player) submit(ctx context.Context, tab string, form shopper.Form) error {
	ctx = labelled(ctx, tab)
	page, err := p.browser.Submit(ctx, form)
	if err != nil {
		return err
	}
	if session, ok := page.Find("[data-session]").Attr("data-session"); ok {
		if p.pages[tab] != session {
			p.record(ctx, lab.Event{From: lab.Shop, To: lab.Browser, Text: throwaway.Abbreviate(session), Note: "to-page"})
		}
		p.pages[tab] = session
	} else if stage, ok := page.Find("[data-payment]").Attr("data-payment"); ok {
		p.record(ctx, lab.Event{From: lab.Shop, To: lab.Browser, Shows: stage})
	} else {
		return fmt.Errorf("%s ended with status %d, and on neither an order nor a payment page", form.Action, page.Status)
	}
	return nil
}

// payAndLeave is a shopper who pays and closes the tab.
func payAndLeave(tab string) step {
	return func(ctx context.Context, p *player) error {
		return p.charge(labelled(ctx, tab), p.pages[tab], lab.Browser, "pays-and-leaves")
	}
}

// payUnseenPage stands for a payment that needs no shopper, such as one with a saved card.
func payUnseenPage(ctx context.Context, p *player) error {
	books, err := p.shop.Provider.Books()
	if err != nil || len(books.Sessions) == 0 {
		return errors.Join(err, errors.New("the provider has no page to pay"))
	}
	return p.charge(ctx, books.Sessions[0].ID, lab.Provider, "paid-unseen")
}

func (p *player) charge(ctx context.Context, session string, from lab.Lane, note string) error {
	if _, err := p.shop.Provider.Pay(session); err != nil {
		return err
	}
	p.record(ctx, lab.Event{From: from, To: lab.Provider, Text: throwaway.Abbreviate(session), Note: note, Fault: from == lab.Provider})
	return nil
}

// held starts a step, and holds the reply to its first call to the provider until release. A step that
// makes no call just ends.
func held(s step) step { return holding(s, false) }

// heldAtPost is held for the first call that changes something.
func heldAtPost(s step) step { return holding(s, true) }

func holding(s step, onlyPost bool) step {
	return func(ctx context.Context, p *player) error {
		h := &hold{gate: faults.NewGate(ctx), onlyPost: onlyPost, armed: true, done: make(chan error, 1)}
		p.hold = h
		p.running.Go(func() { h.done <- s(ctx, p) })
		select {
		case <-h.gate.Reached():
			return nil
		case err := <-h.done:
			p.hold = nil
			return err
		}
	}
}

// release lets the held reply through, and waits for its step to end.
func release(_ context.Context, p *player) error {
	if p.hold == nil {
		return nil
	}
	p.hold.gate.Open()
	return <-p.hold.done
}

// loseReply loses the reply to the next call that changes something, after the provider has acted.
func loseReply(_ context.Context, p *player) error {
	p.loseNext = true
	return nil
}

// forgetKeys has the provider forget its idempotency keys, so that a repeated call acts again.
func forgetKeys(ctx context.Context, p *player) error {
	p.note(ctx, lab.Provider, "keys-forgotten", true)
	return p.shop.Provider.ForgetKeys()
}

// deliver sends the notices that are waiting, oldest first.
func deliver(ctx context.Context, p *player) error {
	for len(p.notices) > 0 {
		if err := deliverCopy(ctx, p); err != nil {
			return err
		}
		p.notices = p.notices[1:]
	}
	return nil
}

// deliverCopy sends the oldest notice, and leaves it waiting.
func deliverCopy(ctx context.Context, p *player) error {
	ctx, notice, err := p.sendNotice(ctx)
	if err != nil {
		return err
	}
	status, err := p.shop.Deliver(ctx, notice)
	p.record(ctx, lab.Event{From: lab.Shop, To: lab.Provider, Text: strconv.Itoa(status)})
	return err
}

// crash sends the oldest notice to a shop that dies while it books it. The notice stays waiting,
// since the provider sends again what was not acknowledged.
func crash(ctx context.Context, p *player) error {
	ctx, notice, err := p.sendNotice(ctx)
	if err != nil {
		return err
	}
	status, err := p.shop.DeliverToCrash(ctx, notice)
	if status == http.StatusOK {
		return errors.New("the shop acknowledged a notice that it could not book")
	}
	p.record(ctx, lab.Event{From: lab.Shop, To: lab.Database, Note: "dies-before-commit", Fault: true})
	return err
}

func (p *player) sendNotice(ctx context.Context) (context.Context, testprovider.Notice, error) {
	if len(p.notices) == 0 {
		return ctx, testprovider.Notice{}, errors.New("the provider has no notice to send")
	}
	p.sent++
	ctx, notice := labelled(ctx, "N"+strconv.Itoa(p.sent)), p.notices[0]
	p.record(ctx, lab.Event{From: lab.Provider, To: lab.Shop, Text: string(notice.Type) + " " + throwaway.Abbreviate(notice.SessionID)})
	return ctx, notice, nil
}

func swapNotices(ctx context.Context, p *player) error {
	slices.Reverse(p.notices)
	p.note(ctx, lab.Provider, "notices-swapped", true)
	return nil
}

func dropNotices(ctx context.Context, p *player) error {
	for _, notice := range p.notices {
		p.record(ctx, lab.Event{From: lab.Provider, To: lab.Shop, Text: string(notice.Type), Note: "notice-lost", Fault: true})
	}
	p.notices = nil
	return nil
}

// work runs the shop's background job once.
func work(ctx context.Context, p *player) error {
	p.note(ctx, lab.Shop, "job", false)
	_ = p.shop.Teller.Work(ctx) // it fails with each call that fails, which the timeline shows
	p.recordWrites(ctx)
	return nil
}

// wait moves the clock, and then runs the shop's job. The name is the timeline's word for that time.
func wait(d time.Duration, name string) step {
	return func(ctx context.Context, p *player) error {
		p.clock.Sleep(ctx, d)
		p.note(ctx, lab.Shop, name+"-passes", false)
		return errors.Join(p.shop.ExpirePages(), work(ctx, p))
	}
}

// ship has an agent ship the order, if the shop shows it as paid.
func ship(ctx context.Context, p *player) error {
	if p.books.Status != string(models.StatusPlaced) || p.books.Payment != string(models.Paid) {
		return nil
	} else if err := p.shop.Desk.Check(ctx); err != nil {
		return err
	}
	p.record(ctx, lab.Event{From: lab.Browser, To: lab.Shop, Note: "agent-ships"})
	page, err := p.browser.Post(ctx, "/desk/orders/"+p.books.Order+"/ship", nil)
	if err == nil && page.Status != http.StatusOK {
		p.record(ctx, lab.Event{From: lab.Shop, To: lab.Browser, Text: strconv.Itoa(page.Status)})
	}
	p.recordWrites(ctx)
	return err
}
