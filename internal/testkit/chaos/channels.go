//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"oneorder/internal/shopper"
)

// channel is one guest's way to the shop, with two request IDs for the same order.
type channel struct {
	ids     *[2]string
	browser *shopper.Browser // an app opens the payment page in one that the shop does not know
	submit  func(id int) (answer, error)
	cancel  func(number string) (answer, error)
	pay     func(number string) (answer, error)
	// Only the form has these two. edit sends the first form again with a note, and is offered the button that replace presses.
	edit, replace func() (answer, error)
}

type answer struct {
	status          int
	outcome, number string
	page            string // the address of the payment page, if the answer leads to one
}

// newBrowser follows no redirect by itself. Most only name an order, and loading its page each time would double the work.
func (t *traffic) newBrowser() *shopper.Browser {
	browser := shopper.NewBrowser("", t.transport)
	browser.Client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return browser
}

func (t *traffic) openAPI(ctx context.Context, i *intent) (channel, error) {
	app, err := shopper.NewApp(ctx, t.site, &http.Client{Transport: t.transport})
	read := func(reply shopper.Reply, err error) (answer, error) {
		outcome := cmp.Or(strings.Replace(reply.Code, "possible-duplicate", "ask", 1), "confirmed")
		return answer{reply.Status, outcome, reply.Number + reply.Order, reply.URL}, err
	}
	c := channel{ids: &[2]string{"first", "second"}, browser: t.newBrowser()}
	c.submit = func(id int) (answer, error) { return read(app.Place(ctx, c.ids[id], i.Order)) }
	c.pay = func(number string) (answer, error) { return read(app.Pay(ctx, number)) }
	c.cancel = func(number string) (answer, error) {
		return read(app.Call(ctx, http.MethodPost, "/orders/"+number+"/cancel", "", nil))
	}
	return c, err
}

func (t *traffic) openForm(ctx context.Context, i *intent) (c channel, err error) {
	c = channel{ids: new([2]string), browser: t.newBrowser()}
	atShop := &shopper.Browser{Site: t.site, Client: c.browser.Client, Header: c.browser.Header}
	var forms [2]shopper.Form
	fill := func(id int) (err error) {
		if forms[id], err = fillCart(ctx, atShop, i, fmt.Sprint("press", id)); err == nil {
			c.ids[id], _, _ = strings.Cut(forms[id].Values.Get("request_id"), ".")
		}
		return err
	}
	submit := func(form shopper.Form) (answer, error) {
		a, err := t.readPage(atShop.Submit(ctx, form))
		if err == nil && a.page != "" {
			a.number, err = orderNamedOn(ctx, c.browser, i, a.page)
		}
		return a, err
	}
	c.submit = func(id int) (answer, error) {
		if c.ids[id] == "" {
			if err := fill(id); err != nil {
				return answer{}, err
			}
		}
		return submit(forms[id])
	}
	c.cancel = func(number string) (answer, error) {
		return t.readPage(atShop.Post(ctx, "/orders/"+number+"/cancel", nil))
	}
	c.pay = func(number string) (answer, error) {
		return t.readPage(atShop.Post(ctx, "/orders/"+number+"/pay", nil))
	}
	var replacement shopper.Form
	c.edit = func() (answer, error) {
		page, err := atShop.Submit(ctx, forms[0].With("note", "Ring twice"))
		if err == nil {
			replacement = page.Press("[name=replace]")
		}
		return t.readPage(page, err)
	}
	c.replace = func() (answer, error) { return submit(replacement) }
	return c, fill(0)
}

// fillCart returns the checkout's form. The press is the same however often this is tried, so it adds once.
func fillCart(ctx context.Context, b *shopper.Browser, i *intent, press string) (shopper.Form, error) {
	for _, line := range i.Lines {
		page, err := b.Post(ctx, "/cart", url.Values{"sku": {line.SKU}, "quantity": {strconv.Itoa(line.Quantity)}, "press": {press}})
		if err != nil {
			return shopper.Form{}, err
		} else if page.Status != http.StatusSeeOther {
			return shopper.Form{}, fmt.Errorf("adding to the cart gave status %d", page.Status)
		}
	}
	form, err := b.Checkout(ctx, i.Details)
	if err == nil && i.byCard() {
		form = form.With("payment", i.Payment)
	}
	return form, err
}

func (t *traffic) readPage(page *shopper.Page, err error) (answer, error) {
	if err != nil {
		return answer{}, err
	}
	next := page.Header.Get("Location")
	if number, ok := strings.CutPrefix(next, "/orders/"); ok {
		return answer{page.Status, "confirmed", number, ""}, nil
	} else if strings.HasPrefix(next, t.provider+"/") {
		return answer{page.Status, "confirmed", "", next}, nil
	} else if page.IsOrder() {
		return answer{page.Status, "confirmed", page.Order(), ""}, nil
	}
	return answer{page.Status, page.Outcome(), page.Order(), ""}, nil
}

// orderNamedOn reads the order's number from a payment page, unless the shopper has seen that page before.
func orderNamedOn(ctx context.Context, b *shopper.Browser, i *intent, address string) (string, error) {
	if number := i.orderOf(address); number != "" {
		return number, nil
	}
	page, err := b.Get(ctx, address)
	if err != nil {
		return "", err
	}
	_, number, _ := strings.Cut(page.Words("h1"), " ")
	return strings.Clone(number), unanswered(page.Status, nil)
}
