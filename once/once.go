package once

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"gorm.io/gorm"
)

var (
	// ErrKeyReused means that the key was spent on another payload. The function was not run.
	ErrKeyReused = errors.New("once: the key was already used for a different request")
	// ErrNoScope means that the key's scope is empty.
	ErrNoScope = errors.New("once: the key has no scope")
	// ErrNoKey means that the key's ID is empty, or that a request carries no valid key.
	ErrNoKey = errors.New("once: the key is missing or not valid")
	// ErrNested means that Do was called from a function or handler that is already guarded. The
	// inner call could wait for the outer one for ever. Use the outer call's transaction instead.
	ErrNested = errors.New("once: calls cannot be nested; use the outer call's transaction")
)

// Key names one intended effect. Both parts are required, and may hold any bytes at any length.
type Key struct {
	// Scope says whose key it is, such as a user's ID. A result is never replayed in another scope.
	Scope string
	// ID is the same for every copy of a request, and new for each new purchase. All the calls and
	// routes of a scope share its IDs.
	ID string
}

// hash puts the scope's length first, so that ("ab", "c") and ("a", "bc") differ.
func (k Key) hash() []byte {
	sum := sha256.Sum256([]byte(strconv.Itoa(len(k.Scope)) + ":" + k.Scope + k.ID))
	return sum[:16]
}

// Do runs fn in a transaction, unless the key is spent. The writes of fn, the key and the result commit
// together. For a spent key, Do returns the stored result with replayed set, or [ErrKeyReused] if the
// payload differs from the first.
//
// The payload is what the request asks for, and may be nil. Payloads are compared by their JSON, so
// unexported fields do not count. The result is stored as JSON, and the first call also gets it back
// from there: it sees exactly what a repeat will see.
//
// fn runs at most once, in the caller's goroutine. It must use tx for all its queries, and must not
// keep it, commit it or roll it back; tx.Transaction makes a savepoint as usual. If fn returns an
// error or panics, or if ctx ends before fn has returned, its writes are rolled back and the key stays
// unspent. The error or panic is passed on.
//
// If the connection breaks during the commit, Do returns an error although the commit may have
// happened. After any error it is safe to call Do again with the same key.
func Do[T any](ctx context.Context, store *Store, key Key, payload any, fn func(tx *gorm.DB) (T, error)) (result T, replayed bool, err error) {
	digest, err := digestOf(payload)
	if err != nil {
		return result, false, fmt.Errorf("once: encoding the payload: %w", err)
	}
	var decoded T
	stored, replayed, err := store.do(ctx, key, digest, func(tx *gorm.DB) ([]byte, error) {
		value, err := fn(tx)
		if err != nil {
			return nil, err
		}
		encoded, err := json.Marshal(&value)
		if err == nil {
			err = json.Unmarshal(encoded, &decoded) // A result that no repeat could read must not commit.
		}
		return encoded, wrap("storing the result", err)
	})
	if replayed {
		err = wrap("reading the stored result", json.Unmarshal(stored, &decoded))
	}
	if err != nil {
		return result, false, err
	}
	return decoded, replayed, nil
}

func digestOf(payload any) ([]byte, error) {
	encoded, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	if value := reflect.Indirect(reflect.ValueOf(payload)); string(encoded) == "{}" && value.Kind() == reflect.Struct {
		fields := reflect.VisibleFields(value.Type())
		if len(fields) > 0 && !slices.ContainsFunc(fields, reflect.StructField.IsExported) {
			return nil, fmt.Errorf("%T has no exported field, so all its values would look alike", payload)
		}
	}
	sum := sha256.Sum256(encoded)
	return sum[:], nil
}

func wrap(doing string, err error) error {
	if err != nil {
		return fmt.Errorf("once: %s: %w", doing, err)
	}
	return nil
}
