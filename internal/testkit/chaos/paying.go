//go:build unix

package main

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"oneorder/internal/shopper"
)

// payAndCancel takes an order through the intent's payment and its cancellation, if it has them.
func (t *traffic) payAndCancel(ctx context.Context, i *intent, c channel, number string, when moment) {
	cancel := func() {
		if a := t.insist(ctx, "cancel", func() (answer, error) { return c.cancel(number) }); a.outcome != "confirmed" {
			i.surprise("cancelling gave ", a.status, " ", a.outcome)
		}
		i.note(func() { i.cancelled = append(i.cancelled, number) })
	}
	pay := func() {}
	if i.byCard() && when != beforeAnyPage {
		if page := t.pressPay(ctx, i, c, number); page != "" {
			pay = func() { t.visitProvider(ctx, i, c, number, page) }
		}
	}
	switch when {
	case never:
		pay()
	case beforeAnyPage: // Pay and Cancel race, and the shopper pays if a page comes of it
		together(cancel, func() {
			if !i.byCard() {
				return
			}
			if a := t.insist(ctx, "pay", func() (answer, error) { return c.pay(number) }); a.page != "" {
				i.sawPage(number, a.page)
				t.visitProvider(ctx, i, c, number, a.page)
			}
		})
	case beforePaying: // the payment page is still open in another tab
		cancel()
		pay()
	case whilePaying:
		together(cancel, pay)
	case afterPaying:
		pay()
		cancel()
	}
}

func together(steps ...func()) {
	var all sync.WaitGroup
	for _, step := range steps {
		all.Go(step)
	}
	all.Wait()
}

// pressPay returns the payment page. nginx hands presses that come together to different instances.
func (t *traffic) pressPay(ctx context.Context, i *intent, c channel, number string) (page string) {
	together(slices.Repeat([]func(){func() {
		a := t.insist(ctx, "pay", func() (answer, error) { return c.pay(number) })
		if a.page == "" {
			i.surprise("Pay gave ", a.status, " ", a.outcome)
			return
		}
		i.sawPage(number, a.page)
		i.note(func() { page = a.page })
	}}, i.presses)...)
	return page
}

func (t *traffic) visitProvider(ctx context.Context, i *intent, c channel, number, page string) {
	press := func(button string) (next string) {
		reply := fetch(ctx, func() (*shopper.Page, error) { return c.browser.Post(ctx, page, url.Values{"card": {button}}) })
		if reply == nil {
			return ""
		}
		return reply.Header.Get("Location")
	}
	if i.declined {
		press("decline")
		t.count("card declined")
	}
	if i.leaves {
		t.count("card left unpaid")
		return
	}
	back := press("pay")
	if !strings.HasPrefix(back, t.site) {
		t.count("card too late")
		if i.cancel == never {
			i.surprise("the payment page of ", number, " was closed")
		}
		return
	}
	t.count(charged)
	i.note(func() { i.paid = append(i.paid, path.Base(page)) })
	if i.returns {
		t.look(ctx, i, c, number, back)
	}
}

// look opens an order's page, or the address that leads back to it from paying.
func (t *traffic) look(ctx context.Context, i *intent, c channel, number, address string) {
	page := fetch(ctx, func() (*shopper.Page, error) {
		page, err := c.browser.Get(ctx, address)
		if err == nil && page.Status == http.StatusSeeOther {
			page, err = c.browser.Get(ctx, t.site+page.Header.Get("Location"))
		}
		if err == nil && page.Find("[data-details-later]").Length() > 0 {
			return nil, errors.New("the database is away, and the page asks for a reload")
		}
		return page, err
	})
	if page == nil {
		return
	} else if page.Status != http.StatusOK {
		i.surprise("the page of ", number, " gave ", page.Status)
	}
	if i.byCard() {
		stage := page.Find("[data-payment]").AttrOr("data-payment", "")
		i.note(func() { i.sights = append(i.sights, sight{number, stage, strings.Contains(address, "/return/")}) })
	}
}

// fetch returns nil only when the run is stopped.
func fetch(ctx context.Context, request func() (*shopper.Page, error)) (page *shopper.Page) {
	persist(ctx, func() (err error) {
		if page, err = request(); err != nil {
			return err
		}
		return unanswered(page.Status, nil)
	})
	return page
}
