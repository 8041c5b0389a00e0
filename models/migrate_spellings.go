package models

import (
	"context"
	"database/sql"
	"fmt"
)

// respell is migration 5. It brings what is stored in line with two rules that format 3 lacked: the
// loose fingerprint, and "。" as a dot in an e-mail address. It has SQL of its own, because the
// store's queries are written for the newest tables, which later migrations may not have made yet.
func (s *Store) respell(ctx context.Context, tx *sql.Tx) error {
	if err := renewFingerprints(ctx, tx, s.Now()); err != nil {
		return fmt.Errorf("renewing fingerprints: %w", err)
	}
	if err := respellEmails(ctx, tx); err != nil {
		return fmt.Errorf("respelling e-mail addresses: %w", err)
	}
	return nil
}

// renewFingerprints covers the orders that can still be asked about. It counts the window back from
// the newest order if that is earlier than now, so that a clock which runs ahead misses none.
func renewFingerprints(ctx context.Context, tx *sql.Tx, now Time) error {
	var newest Time
	var first, last OrderID
	if err := tx.QueryRowContext(ctx, "SELECT coalesce(max(placed_at), 0) FROM orders").Scan(&newest); err != nil {
		return err
	}
	since := min(now, newest).Add(-LookAlikeWindow)
	err := tx.QueryRowContext(ctx, "SELECT coalesce(min(id), 0), coalesce(max(id), 0) FROM orders WHERE placed_at >= $1",
		int64(since)).Scan(&first, &last)
	if err != nil {
		return err
	}
	for after := first - 1; after < last; {
		var drafts map[OrderID]*Draft
		if drafts, after, err = storedDrafts(ctx, tx, after); err != nil || len(drafts) == 0 {
			return err
		}
		for id, draft := range drafts {
			stored := draft.Fingerprint
			// The stored phone key is used as it is, since its number might be refused if typed today.
			draft.SetKeys(draft.PhoneKey)
			if draft.Fingerprint == stored {
				continue
			}
			if _, err := tx.ExecContext(ctx, "UPDATE orders SET fingerprint = $1 WHERE id = $2", draft.Fingerprint, int64(id)); err != nil {
				return err
			}
		}
	}
	return nil
}

// storedDrafts reads the next 500 orders, so that a busy shop's two hours need not fit in memory.
func storedDrafts(ctx context.Context, tx *sql.Tx, after OrderID) (drafts map[OrderID]*Draft, last OrderID, err error) {
	rows, err := tx.QueryContext(ctx, `SELECT id, fingerprint, name, phone_key, country, address, postcode, sku, quantity
		FROM (SELECT * FROM orders WHERE id > $1 ORDER BY id LIMIT 500) AS page JOIN order_lines ON order_id = id`, int64(after))
	if err != nil {
		return nil, 0, err
	}
	defer rows.Close()
	drafts = map[OrderID]*Draft{}
	for rows.Next() {
		var id OrderID
		var d Draft
		var line Line
		if err := rows.Scan(&id, &d.Fingerprint, &d.Name, &d.PhoneKey, &d.Country, &d.Address, &d.Postcode, &line.SKU, &line.Quantity); err != nil {
			return nil, 0, err
		}
		if drafts[id] == nil {
			drafts[id] = &d
		}
		drafts[id].Lines = append(drafts[id].Lines, line).Merged()
		last = max(last, id)
	}
	return drafts, last, rows.Err()
}

// respellEmails leaves an account as it is if another has the new spelling. Nobody has checked who
// owns either address, so joining the two could show one person's orders to another.
func respellEmails(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `UPDATE accounts SET email = replace(email, '。', '.') WHERE email IN
		(SELECT min(email) FROM accounts GROUP BY replace(email, '。', '.') HAVING count(*) = 1 AND min(email) LIKE '%。%')`)
	return err
}
