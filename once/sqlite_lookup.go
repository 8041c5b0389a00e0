package once

import "strings"

// lookup is one call's question to the table.
type lookup struct {
	id []byte
	record
}

// peek reads beside the writer, so it sees only what has been committed.
func (e *sqliteEngine) peek(id []byte) (record, bool) {
	if e.lookups == nil || e.pool.Stats().MaxOpenConnections == 1 {
		return record{}, false
	}
	l := &lookup{id: id}
	_ = e.lookups.Do(l) // Any failure is a miss. If it lasts, the transaction reports it.
	return l.record, l.digest != nil
}

// lookUp answers all the waiting calls with one query.
func (e *sqliteEngine) lookUp(waiting []*lookup) {
	ids := make([]any, len(waiting))
	for i, l := range waiting {
		ids[i] = l.id
	}
	rows, err := e.pool.Query("SELECT id, digest, result FROM "+e.table+" WHERE id IN (?"+strings.Repeat(",?", len(ids)-1)+")", ids...) //nolint:rowserrcheck // see peek
	if err != nil {
		return
	}
	defer rows.Close()
	found := make(map[string]record, len(waiting))
	var id string
	var stored record
	for rows.Next() && rows.Scan(&id, &stored.digest, &stored.result) == nil {
		found[id] = stored
	}
	for _, l := range waiting {
		l.record = found[string(l.id)]
	}
}
