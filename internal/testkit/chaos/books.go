//go:build unix

package main

import (
	"context"
	"database/sql"
	"errors"

	"oneorder/internal/clock"
	"oneorder/internal/stripe/testprovider"
)

// books is the money at the end, as each side has it.
type books struct {
	provider  testprovider.Books
	attempts  []attempt
	refunds   []refund
	forPerson []string // the entries of the desk's list
}

type attempt struct {
	order, id, state, session, charge string
	cents                             int64 // that were charged
}

type refund struct {
	order, charge, id, state string // the ID is the provider's
	cents                    int64
}

func readBooks(ctx context.Context, db *sql.DB, providerFile string) (b books, err error) {
	provider, err := testprovider.Open(testprovider.Options{File: providerFile, Clock: new(clock.Wall)})
	if err != nil {
		return b, err
	}
	b.provider, err = provider.Books()
	var a attempt
	var r refund
	var entry string
	err = errors.Join(err, provider.Close(),
		scan(ctx, db, "SELECT number, a.id, state, session_id, charge_id, charged_cents FROM payment_attempts a JOIN orders o ON o.id = order_id",
			func() { b.attempts = append(b.attempts, a) }, &a.order, &a.id, &a.state, &a.session, &a.charge, &a.cents),
		scan(ctx, db, "SELECT number, charge_id, provider_id, state, cents FROM refunds JOIN orders o ON o.id = order_id",
			func() { b.refunds = append(b.refunds, r) }, &r.order, &r.charge, &r.id, &r.state, &r.cents),
		scan(ctx, db, `SELECT number || ' ' || trouble FROM payments JOIN orders o ON o.id = order_id WHERE trouble <> ''
			UNION ALL SELECT 'stray ' || session_id FROM stray_charges`, func() { b.forPerson = append(b.forPerson, entry) }, &entry))
	return b, err
}

// totals is what the provider has charged and refunded, in cents.
func (b books) totals() (charged, refunded int64) {
	for _, s := range b.provider.Sessions {
		if s.Paid() {
			charged += s.Amount
		}
	}
	for _, r := range b.provider.Refunds {
		refunded += r.Amount
	}
	return charged, refunded
}
