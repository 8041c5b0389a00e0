package cardgrid

import (
	"cmp"
	"context"

	"oneorder/internal/lab"
	"oneorder/internal/lab/throwaway"
	"oneorder/models"
	"oneorder/models/payments"
)

type labelKey struct{}

func labelled(ctx context.Context, label string) context.Context {
	return context.WithValue(ctx, labelKey{}, label)
}

// record adds an event, with both sets of books as they are now.
func (p *player) record(ctx context.Context, e lab.Event) {
	p.recordWrites(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.books = p.read(ctx)
	p.add(ctx, e)
}

// recordWrites adds an event for each thing that the shop has stored since the last one.
func (p *player) recordWrites(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.read(ctx)
	now.Pages, now.Provider = p.books.Pages, p.books.Provider // the provider's change is the next event
	if now != p.books {
		p.books = now
		p.add(ctx, lab.Event{From: lab.Shop, To: lab.Database, Note: "books"})
	}
	p.recordAttempts(ctx)
}

// recordAttempts shows what the tallies do not: whether a cashier stores its key before the call, or only the page after it.
func (p *player) recordAttempts(ctx context.Context) {
	id, placed := models.ParseNumber(p.books.Order)
	if !placed {
		return
	}
	books, err := p.shop.Payments.Books(context.WithoutCancel(ctx), id)
	if err != nil {
		p.err = cmp.Or(p.err, err)
		return
	}
	addOnce := func(name, text, note string) {
		if !p.stored[name] {
			p.stored[name] = true
			p.add(ctx, lab.Event{From: lab.Shop, To: lab.Database, Text: text, Note: note})
		}
	}
	for _, a := range books.Attempts {
		if a.State == payments.AttemptCreating {
			addOnce(a.ID, keyText(a.ID), "stores-attempt")
		} else if a.SessionID != "" && a.State != payments.AttemptPaid { // a paid one has changed the tallies
			addOnce(a.SessionID, throwaway.Abbreviate(a.SessionID), "stores-page")
		}
	}
}

func (p *player) add(ctx context.Context, e lab.Event) {
	e.Request, _ = ctx.Value(labelKey{}).(string)
	e.Books, e.Orders = p.books, standing(p.books)
	p.events = append(p.events, e)
}

func (p *player) read(ctx context.Context) lab.Books {
	all, err := p.shop.Books(context.WithoutCancel(ctx))
	p.err = cmp.Or(p.err, err)
	if len(all) == 0 {
		return p.books
	}
	return all[0]
}

func (p *player) note(ctx context.Context, lane lab.Lane, note string, fault bool) {
	p.record(ctx, lab.Event{From: lane, To: lane, Note: note, Fault: fault})
}

// keyText shows an idempotency key by its last four characters.
func keyText(key string) string { return "Idempotency-Key: " + key[max(0, len(key)-4):] }
