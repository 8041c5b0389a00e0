//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"oneorder/internal/shopper"
)

// traffic is the shoppers' side of a run.
type traffic struct {
	site      string
	transport *http.Transport

	mu      sync.Mutex
	answers map[string]int
}

func newTraffic(site string) *traffic {
	return &traffic{site: site, transport: &http.Transport{MaxIdleConnsPerHost: 512, DisableCompression: true}, answers: map[string]int{}}
}

// channel is one guest's way to the shop, with two request IDs for the same order.
type channel struct {
	ids    *[2]string
	submit func(id int) (answer, error)
	cancel func(number string) (status int, err error)
}

type answer struct {
	status          int
	outcome, number string
}

// pursue sends an intent several times at once, and once more afterwards. Each copy is resent until it is answered.
func (t *traffic) pursue(ctx context.Context, i *intent) {
	var c channel
	open := t.openAPI
	if i.byForm {
		open = t.openForm
	}
	if !persist(ctx, func() (err error) { c, err = open(ctx, i); return err }) {
		return
	}
	var copies sync.WaitGroup
	for range i.copies {
		copies.Go(func() { t.send(ctx, i, c, 0) })
	}
	if i.secondID && !i.byForm {
		copies.Go(func() { t.send(ctx, i, c, 1) })
	}
	copies.Wait()
	if i.secondID && i.byForm { // a cart has its next ID only once it has been ordered
		t.send(ctx, i, c, 1)
	}
	t.send(ctx, i, c, 0)

	if i.cancel && len(i.confirmed) > 0 {
		number, status := i.confirmed[0].number, 0
		persist(ctx, func() (err error) {
			status, err = c.cancel(number)
			return unanswered(status, err)
		})
		if i.cancelled = append(i.cancelled, number); status != http.StatusOK {
			i.surprises = append(i.surprises, fmt.Sprint("cancelling gave ", status))
		}
	}
	if i.reorder {
		t.send(ctx, i, c, 1)
	}
}

func (t *traffic) send(ctx context.Context, i *intent, c channel, id int) {
	var a answer
	persist(ctx, func() (err error) {
		a, err = c.submit(id)
		if err = unanswered(a.status, err); err != nil {
			a.outcome = "unanswered"
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		t.answers[a.outcome]++
		return err
	})
	i.mu.Lock()
	defer i.mu.Unlock()
	switch a.outcome {
	case "confirmed":
		i.confirmed = append(i.confirmed, confirmation{c.ids[id], a.number})
	case "ask":
		i.asked = append(i.asked, a.number)
	default:
		i.surprises = append(i.surprises, fmt.Sprint(a.status, " ", a.outcome))
	}
}

func unanswered(status int, err error) error {
	if err == nil && status >= http.StatusInternalServerError {
		return fmt.Errorf("status %d", status)
	}
	return err
}

func persist(ctx context.Context, try func() error) bool {
	for pause := 20 * time.Millisecond; ctx.Err() == nil; pause = min(2*pause, 500*time.Millisecond) {
		if try() == nil {
			return true
		}
		time.Sleep(pause)
	}
	return false
}

func (t *traffic) openAPI(ctx context.Context, i *intent) (channel, error) {
	app, err := shopper.NewApp(ctx, t.site, &http.Client{Transport: t.transport})
	c := channel{ids: &[2]string{"first", "second"}}
	c.submit = func(id int) (answer, error) {
		reply, err := app.Place(ctx, c.ids[id], i.Order)
		outcome := cmp.Or(strings.Replace(reply.Code, "possible-duplicate", "ask", 1), "confirmed")
		return answer{reply.Status, outcome, reply.Number + reply.Order}, err
	}
	c.cancel = func(number string) (int, error) {
		reply, err := app.Call(ctx, http.MethodPost, "/orders/"+number+"/cancel", "", nil)
		return reply.Status, err
	}
	return c, err
}

func (t *traffic) openForm(ctx context.Context, i *intent) (c channel, err error) {
	browser := shopper.NewBrowser(t.site, t.transport)
	var forms [2]shopper.Form
	c.ids = new([2]string)
	fill := func(id int) (err error) {
		for _, line := range i.Lines { // the press is the same however often this is tried, so it adds once
			if err := browser.AddOnce(ctx, fmt.Sprint("press", id), line.SKU, line.Quantity); err != nil {
				return err
			}
		}
		if forms[id], err = browser.Checkout(ctx, i.Details); err == nil {
			c.ids[id], _, _ = strings.Cut(forms[id].Values.Get("request_id"), ".")
		}
		return err
	}
	if err := fill(0); err != nil {
		return c, err
	}
	c.submit = func(id int) (answer, error) {
		if c.ids[id] == "" {
			if err := fill(id); err != nil {
				return answer{}, err
			}
		}
		page, err := browser.Submit(ctx, forms[id])
		if err != nil {
			return answer{}, err
		} else if page.IsOrder() {
			return answer{page.Status, "confirmed", page.Order()}, nil
		}
		return answer{page.Status, page.Outcome(), page.Order()}, nil
	}
	c.cancel = func(number string) (int, error) {
		page, err := browser.Post(ctx, "/orders/"+number+"/cancel", nil)
		if err != nil {
			return 0, err
		}
		return page.Status, nil
	}
	return c, nil
}
