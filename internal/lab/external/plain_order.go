package external

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"time"

	"oneorder/internal/lab"
	"oneorder/internal/shopper"
)

// idleWatch is how long the count must stand still before the first scenario and after the last.
const idleWatch = time.Second

// orderPlainly places one order with nothing in its way, and fails unless the count rises by one.
// It returns the order's method and path.
func (c *Checker) orderPlainly(ctx context.Context, corrected bool) (string, error) {
	p := c.newPlay(1, 1)
	r := &lab.Request{Browser: p.NewBrowser()} // it is on no timeline
	form, err := p.OpenForm(ctx, r, shopper.Sample(), true)
	if err != nil {
		return "", err
	}
	o := form.(*order)
	if corrected {
		o = o.corrected
	}
	if _, err := p.Submit(ctx, r, o); err != nil {
		return "", err
	}
	c.hasOrdered = true
	return p.describe(o.call), nil
}

// expectOrder fails unless an ordinary order is accepted and counted.
func (p *play) expectOrder(ctx context.Context, o *order, a answer) error {
	if a.refused() {
		return cmp.Or(p.counter.read(ctx), p.notOrdered(o, a))
	}
	ordered, err := p.counter.awaitOrder(ctx)
	if err == nil && !ordered {
		return p.notOrdered(o, a)
	}
	return err
}

func (p *play) notOrdered(o *order, a answer) error {
	said := p.describe(o.call) + " answered " + p.quote(a)
	switch {
	case p.counter.orders() > 0:
		return fmt.Errorf("the shop saved a plain order, but its answer ended on an error, so no later answer can be judged: %s", said)
	case a.method != o.method && a.url.Path != o.url.Path && path.Clean(a.url.Path) == path.Clean(o.url.Path):
		return fmt.Errorf("the order's address differs from the shop's by a slash, and the redirect turns it into a GET: %s", said)
	case o.original != nil:
		return fmt.Errorf("the shop takes no order with the value of --edit, so refusing the edited resend shows nothing: %s", said)
	case p.hasOrdered:
		return fmt.Errorf("the shop has stopped taking plain orders; if it refuses look-alikes, put {{n}} in a value, and if it has sold out, restock: %s", said)
	case a.refused():
		return fmt.Errorf("the shop refused a plain order: %s", said)
	}
	return fmt.Errorf("the count stayed at %d for %s after a plain order; either the shop did not take it, or --count looks elsewhere: %s", p.counter.last, longestLag, said)
}
