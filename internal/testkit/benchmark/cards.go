package main

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/servers"
)

// openAttempts is how many card orders wait to be paid when the provider hangs.
const openAttempts = 10_000

// cards measures what taking cards costs, to orders that are paid on delivery and to those that are not.
func (c config) cards(r *rig) error {
	const taken = "cards taken"
	base, trials := "no provider set", []trial{}
	if c.Against != "" {
		r.binaries[otherProgram] = c.Against
		trials = append(trials, trial{name: string(otherProgram), program: otherProgram, load: orders{}})
	}
	trials = append(trials, trial{name: base, against: string(otherProgram), setup: shop, load: orders{}})
	base = trials[0].name
	err := c.compare(r, append(trials,
		trial{name: taken, against: base, cards: servers.Prompt, load: orders{}},
		trial{name: "10,000 attempts open, provider hung", against: base, cards: servers.Hung, load: orders{}}))
	if err == nil && c.wants("watch") {
		err = r.with(setup{cards: servers.Hung}, func(t *target) error { return t.watchHung(r, c.Watch) })
	}
	if err != nil || !c.wants("payments") {
		return err
	}
	fmt.Println("\n| Shoppers | Payments a second | Place ms | Pay ms | Charge and notice ms | p99 of all three ms | CPU µs |\n|--:|--:|--:|--:|--:|--:|--:|")
	for _, shoppers := range []int{1, 64} {
		if err := r.with(setup{cards: servers.Prompt}, func(t *target) error { return t.timePayments(r, shoppers, c.Duration) }); err != nil {
			return err
		}
	}
	return nil
}

// cardOrder is a new guest's, with its payment page.
type cardOrder struct {
	app          *shopper.App
	number, page string
	place, pay   time.Duration
	charge       time.Duration
}

// orderByCard places an order through the API, and presses Pay.
func (t *target) orderByCard(r *rig) (o cardOrder, err error) {
	t.drawing.Lock()
	d, guest := t.people.next(), t.people.guest()
	t.drawing.Unlock()
	o.app = &shopper.App{Site: t.instances[0].URL(), Client: r.client, Token: t.signer.Seal("token", string(guest))}
	start := time.Now()
	placed, err := o.app.Place(r.ctx, "key", shopper.Order{
		Lines: []shopper.Line{{SKU: sku(0), Quantity: 1}}, Payment: "card",
		Name: d.Name, Phone: d.Phone, Country: d.Country, Address: d.Address,
	})
	if o.number, o.place = placed.Number, time.Since(start); err != nil || o.number == "" {
		return o, cmp.Or(err, fmt.Errorf("a card order gave %s", placed.Body))
	}
	pressed, err := o.app.Pay(r.ctx, o.number)
	if o.page, o.pay = pressed.URL, time.Since(start)-o.place; err != nil || o.page == "" {
		return o, cmp.Or(err, fmt.Errorf("pressing Pay gave %s", pressed.Body))
	}
	return o, nil
}

// hangProvider opens the attempts first. They are all new, so each is due every five seconds.
func (t *target) hangProvider(r *rig) error {
	t.unpaid = make([]cardOrder, openAttempts)
	var shoppers errgroup.Group
	shoppers.SetLimit(64)
	for i := range t.unpaid {
		shoppers.Go(func() (err error) { t.unpaid[i], err = t.orderByCard(r); return err })
	}
	if err := shoppers.Wait(); err != nil {
		return err
	}
	if open, err := t.count("SELECT count(*) FROM payment_attempts WHERE state = 'open'"); err != nil || open != openAttempts {
		return cmp.Or(err, fmt.Errorf("%d attempts are open", open))
	}
	_, err := t.provider.SetMood(servers.Hung)
	return err
}

// timePayments has each shopper order and pay, again and again. Nobody returns to the shop, so it learns of a charge by the notice.
func (t *target) timePayments(r *rig, shoppers int, duration time.Duration) error {
	var mu sync.Mutex
	var paid []cardOrder
	var all errgroup.Group
	var over atomic.Bool
	time.AfterFunc(duration, func() { over.Store(true) })
	start, cpuBefore := time.Now(), t.sum(cpuSeconds)
	for range shoppers {
		all.Go(func() error {
			for !over.Load() {
				o, err := t.orderByCard(r)
				if err == nil {
					o.charge, err = charge(r.client, o.page)
				}
				if err != nil {
					return err
				}
				mu.Lock()
				paid = append(paid, o)
				mu.Unlock()
			}
			return nil
		})
	}
	if err := all.Wait(); err != nil {
		return err
	}
	count, took, cpu := float64(len(paid)), time.Since(start), t.sum(cpuSeconds)-cpuBefore
	if known, err := t.count("SELECT count(*) FROM orders WHERE payment = 'paid'"); err != nil || known != len(paid) {
		return cmp.Or(err, fmt.Errorf("%d orders were paid, and the shop knows of %d", len(paid), known))
	}
	whole := make([]time.Duration, len(paid))
	for i, o := range paid {
		whole[i] = o.place + o.pay + o.charge
	}
	slices.Sort(whole)
	ms := func(of func(cardOrder) time.Duration) float64 { return median(paid, of).Seconds() * 1000 }
	fmt.Printf("| %d | %.0f | %.1f | %.1f | %.1f | %.1f | %.0f |\n", shoppers, count/took.Seconds(),
		ms(func(o cardOrder) time.Duration { return o.place }), ms(func(o cardOrder) time.Duration { return o.pay }),
		ms(func(o cardOrder) time.Duration { return o.charge }), whole[len(whole)*99/100].Seconds()*1000, cpu*1e6/count)
	return nil
}

// charge pays on the provider's page, which answers only when the shop has taken the notice.
func charge(client *http.Client, page string) (time.Duration, error) {
	start := time.Now()
	reply, err := client.PostForm(page, url.Values{"card": {"pay"}})
	if err != nil {
		return 0, err
	}
	return time.Since(start), reply.Body.Close()
}
