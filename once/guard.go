package once

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"gorm.io/gorm"
)

// do is Do for a payload and a result that are already bytes.
func (s *Store) do(ctx context.Context, key Key, digest []byte, fn func(*gorm.DB) ([]byte, error)) (result []byte, replayed bool, err error) {
	switch {
	case key.Scope == "":
		return nil, false, ErrNoScope
	case key.ID == "":
		return nil, false, ErrNoKey
	case nested():
		return nil, false, ErrNested
	case ctx.Err() != nil:
		return nil, false, ctx.Err()
	}
	id := key.hash()
	stored, replayed := s.engine.peek(id)
	if !replayed {
		stored, replayed, err = s.spend(ctx, id, digest, time.Now().UnixMilli(), fn)
	}
	if err != nil {
		return nil, false, err
	} else if !bytes.Equal(stored.digest, digest) {
		return nil, false, ErrKeyReused
	}
	return stored.result, replayed, nil
}

// errClaimAgain means that the key's row changed under the claim, before the function had run.
var errClaimAgain = errors.New("claim the key again")

// spend is the guard itself. It inserts the key before it runs fn, so the primary key makes any copy
// wait until this transaction has ended. The copy then finds the result, or claims the key in its turn.
func (s *Store) spend(ctx context.Context, id, digest []byte, createdMS int64, fn func(*gorm.DB) ([]byte, error)) (stored record, replayed bool, err error) {
	work := func(t *transaction) error {
		claimed, err := t.exec(ctx, s.sql.claim, id, digest, []byte{}, createdMS)
		replayed = err == nil && claimed == 0
		if replayed {
			err = t.QueryRowContext(ctx, s.sql.find, id).Scan(&stored.digest, &stored.result)
		}
		if isSerializationFailure(err) || errors.Is(err, sql.ErrNoRows) { // committed or pruned just now
			return errClaimAgain
		} else if err != nil || replayed {
			return wrap("claiming the key", err)
		}

		stored.digest = digest
		if stored.result, err = t.lend(ctx, s.db, fn); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		_, err = t.exec(ctx, s.sql.save, id, digest, stored.result, createdMS)
		return wrap("storing the result", err)
	}
	for {
		if err = s.engine.transact(ctx, work); !errors.Is(err, errClaimAgain) {
			return stored, replayed, err
		}
	}
}
