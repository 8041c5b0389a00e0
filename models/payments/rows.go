package payments

import (
	"slices"

	"oneorder/models"
	"oneorder/models/db"
)

// rows is one transaction's copy of some orders' books. All its reads go to the database together, and
// so do its writes, which keeps the time under the write lock short.
type rows struct {
	ids    []models.OrderID
	books  map[models.OrderID]*Books
	stored map[models.OrderID]*Books // as they were before their first step
}

func newRows(ids []models.OrderID) *rows {
	return &rows{slices.Compact(slices.Sorted(slices.Values(ids))), map[models.OrderID]*Books{}, map[models.OrderID]*Books{}}
}

func (r *rows) take(id models.OrderID, step Step, now models.Time) *Books {
	b := r.books[id]
	if r.stored[id] == nil {
		r.stored[id] = b.clone()
	}
	step(b, now)
	b.review(now)
	return b
}

const (
	attemptColumns = "order_id, position, id, provider, live, cents, currency, title, locale, return_url, created_at, " +
		"state, reason, session_id, url, confirming, charge_id, charged_cents, charged_currency, charged_at"
	refundColumns = "order_id, position, id, charge_id, created_at, provider_id, cents, state, reason"
)

// reads is one statement, so that it sees one moment also outside a transaction.
func (r *rows) reads() []db.Bulk {
	ids := make([]any, len(r.ids))
	for i, id := range r.ids {
		ids[i] = int64(id)
	}
	var (
		b                   Books
		a                   Attempt
		refund              Refund
		attemptAt, refundAt int64
	)
	return []db.Bulk{{
		Given: "wanted", Values: ids,
		SQL: `SELECT o.id, o.status, o.total_cents, o.placed_at, o.payment, coalesce(p.trouble, ''), coalesce(p.due_at, 0),
				coalesce(a.position, -1), coalesce(a.id, ''), coalesce(a.provider, ''), coalesce(a.live, FALSE), coalesce(a.cents, 0),
				coalesce(a.currency, ''), coalesce(a.title, ''), coalesce(a.locale, ''), coalesce(a.return_url, ''), coalesce(a.created_at, 0),
				coalesce(a.state, ''), coalesce(a.reason, ''), coalesce(a.session_id, ''), coalesce(a.url, ''), coalesce(a.confirming, FALSE),
				coalesce(a.charge_id, ''), coalesce(a.charged_cents, 0), coalesce(a.charged_currency, ''), coalesce(a.charged_at, 0),
				coalesce(r.position, -1), coalesce(r.id, ''), coalesce(r.charge_id, ''), coalesce(r.created_at, 0),
				coalesce(r.provider_id, ''), coalesce(r.cents, 0), coalesce(r.state, ''), coalesce(r.reason, '')
			FROM orders o LEFT JOIN payments p ON p.order_id = o.id
				LEFT JOIN payment_attempts a ON a.order_id = o.id LEFT JOIN refunds r ON r.order_id = o.id
			WHERE o.id IN (SELECT wanted FROM given) ORDER BY o.id, a.position, r.position`,
		Into: []any{&b.Order, &b.Status, &b.TotalCents, &b.PlacedAt, &b.Payment, &b.Trouble, &b.DueAt,
			&attemptAt, &a.ID, &a.Provider, &a.Live, &a.Cents, &a.Currency, &a.Title, &a.Locale, &a.ReturnURL, &a.CreatedAt,
			&a.State, &a.Reason, &a.SessionID, &a.URL, &a.Confirming, &a.Charge.ID, &a.Charge.Cents, &a.Charge.Currency, &a.ChargedAt,
			&refundAt, &refund.ID, &refund.ChargeID, &refund.CreatedAt, &refund.ProviderID, &refund.Cents, &refund.State, &refund.Reason},
		Each: func() { // the join pairs each attempt with each refund, so most come more than once
			if attemptAt <= 0 && refundAt <= 0 {
				r.books[b.Order] = new(b)
			}
			books := r.books[b.Order]
			if attemptAt == int64(len(books.Attempts)) {
				books.Attempts = append(books.Attempts, a)
			}
			if refundAt == int64(len(books.Refunds)) {
				books.Refunds = append(books.Refunds, refund)
			}
		},
	}}
}

// writes returns the statements that store what the steps have changed. Without a WHERE, SQLite would
// take an insert's ON for the start of a join's condition.
func (r *rows) writes() []db.Bulk {
	orders := db.Bulk{Given: "changed, payment", SQL: "UPDATE orders SET payment = given.payment FROM given WHERE id = changed"}
	outbox := db.Bulk{
		Given: "changed, due_at, trouble",
		SQL:   "UPDATE payments SET due_at = given.due_at, trouble = given.trouble FROM given WHERE order_id = changed",
	}
	attempts := db.Bulk{Given: attemptColumns, SQL: "INSERT INTO payment_attempts (" + attemptColumns + `) SELECT * FROM given WHERE TRUE
		ON CONFLICT (order_id, position) DO UPDATE SET state = excluded.state, reason = excluded.reason, session_id = excluded.session_id,
		url = excluded.url, confirming = excluded.confirming, charge_id = excluded.charge_id, charged_cents = excluded.charged_cents,
		charged_currency = excluded.charged_currency, charged_at = excluded.charged_at`}
	refunds := db.Bulk{Given: refundColumns, SQL: "INSERT INTO refunds (" + refundColumns + `) SELECT * FROM given WHERE TRUE
		ON CONFLICT (order_id, position) DO UPDATE SET id = excluded.id, provider_id = excluded.provider_id, cents = excluded.cents,
		state = excluded.state, reason = excluded.reason`}
	history := db.Bulk{
		Given: "order_id, at, actor, action",
		SQL:   "INSERT INTO order_events (order_id, at, actor, action, case_id) SELECT *, 0 FROM given",
	}
	for _, id := range r.ids {
		b, stored := r.books[id], r.stored[id]
		if stored == nil {
			continue
		}
		if b.Payment != stored.Payment {
			orders.Values = append(orders.Values, int64(id), string(b.Payment))
		}
		if b.Summary != stored.Summary {
			outbox.Values = append(outbox.Values, int64(id), int64(b.DueAt), string(b.Trouble))
		}
		for _, i := range changed(stored.Attempts, b.Attempts) {
			a := b.Attempts[i]
			attempts.Values = append(attempts.Values, int64(id), i, a.ID, string(a.Provider), a.Live, a.Cents, a.Currency, a.Title, a.Locale,
				a.ReturnURL, int64(a.CreatedAt), string(a.State), string(a.Reason), a.SessionID, a.URL, a.Confirming,
				a.Charge.ID, a.Charge.Cents, a.Charge.Currency, int64(a.ChargedAt))
		}
		for _, i := range changed(stored.Refunds, b.Refunds) {
			refund := b.Refunds[i]
			refunds.Values = append(refunds.Values, int64(id), i, refund.ID, refund.ChargeID, int64(refund.CreatedAt),
				refund.ProviderID, refund.Cents, string(refund.State), string(refund.Reason))
		}
		for _, e := range b.news {
			history.Values = append(history.Values, int64(id), int64(e.At), string(e.Actor), string(e.Action))
		}
	}
	return []db.Bulk{orders, outbox, attempts, refunds, history}
}

// changed returns the positions of the records that are new or different. No step removes one.
func changed[T comparable](before, after []T) (positions []int64) {
	for i, record := range after {
		if i >= len(before) || record != before[i] {
			positions = append(positions, int64(i))
		}
	}
	return positions
}
