//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"
)

// traffic is the shoppers' side of a run.
type traffic struct {
	site, provider string
	transport      *http.Transport

	mu      sync.Mutex
	answers map[string]int // to submissions of the checkout
	others  map[string]int // all else that the shoppers did
}

// charged counts the payments that the provider has confirmed to a shopper.
const charged = "card charged"

func newTraffic(s *site) *traffic {
	return &traffic{
		site: s.gateway.URL(), provider: s.provider.URL(), answers: map[string]int{}, others: map[string]int{},
		transport: &http.Transport{MaxIdleConnsPerHost: 512, DisableCompression: true},
	}
}

func (t *traffic) count(what string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.others[what]++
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

	if len(i.confirmed) > 0 {
		t.followUp(ctx, i, c, i.confirmed[0].number)
	}
}

// followUp pays for, cancels or replaces the first order, and then pays for any that takes its place.
func (t *traffic) followUp(ctx context.Context, i *intent, c channel, first string) {
	t.payAndCancel(ctx, i, c, first, i.cancel)
	latest := first
	if i.reorder {
		t.send(ctx, i, c, 1)
		latest = i.confirmed[len(i.confirmed)-1].number
	} else if i.replace {
		latest = cmp.Or(t.replace(ctx, i, c, first), first)
	}
	if latest != first {
		t.payAndCancel(ctx, i, c, latest, never)
	}
	if i.byForm {
		t.count("cart")
		t.look(ctx, i, c, latest, t.site+"/orders/"+latest)
	}
}

// replace presses its button twice at once, and returns the new order.
func (t *traffic) replace(ctx context.Context, i *intent, c channel, old string) (number string) {
	if a := t.insist(ctx, "edit", c.edit); a.outcome != "edited" {
		i.surprise("editing gave ", a.status, " ", a.outcome)
		return ""
	}
	press := func() {
		a := t.insist(ctx, "replace", c.replace)
		if a.outcome != "confirmed" {
			i.surprise("replacing gave ", a.status, " ", a.outcome)
			return
		}
		i.sawPage(a.number, a.page)
		i.note(func() { number, i.replacements = a.number, append(i.replacements, a.number) })
	}
	together(press, press)
	i.cancelled = append(i.cancelled, old)
	return number
}

// insist repeats a request until it is answered.
func (t *traffic) insist(ctx context.Context, what string, request func() (answer, error)) (a answer) {
	t.count(what)
	persist(ctx, func() (err error) {
		a, err = request()
		return unanswered(a.status, err)
	})
	return a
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
	i.sawPage(a.number, a.page)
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
