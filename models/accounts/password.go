package accounts

import (
	"cmp"
	"context"

	"github.com/alexedwards/argon2id"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"

	"oneorder/internal/input"
)

// The length of a password, in characters.
const (
	MinPassword = 8
	MaxPassword = 200
)

// hashing lets one password be hashed at a time in the whole process, however many shops the lab has
// opened. Each hash takes 19 MB and a core, so a flood of sign-ins cannot take those from the checkout.
var hashing = semaphore.NewWeighted(1)

// hashPassword uses Argon2id. It does nothing for a request that is abandoned before its turn.
func hashPassword(ctx context.Context, password string) (string, error) {
	if err := hashing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer hashing.Release(1)
	return argon2id.CreateHash(plainPassword(password),
		&argon2id.Params{Memory: 19 * 1024, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32})
}

// checkPassword returns nil for the right password. An empty hash stands for an account that does not exist.
func checkPassword(ctx context.Context, password, hash string) error {
	if hash == "" {
		_, err := hashPassword(ctx, password) // only to spend the same time
		return cmp.Or(err, ErrWrongPassword)
	}
	if err := hashing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer hashing.Release(1)
	match, err := argon2id.ComparePasswordAndHash(plainPassword(password), hash)
	if err == nil && !match {
		return ErrWrongPassword
	}
	return err
}

// plainPassword makes a password the same on every keyboard, and when it is pasted with a space.
func plainPassword(typed string) string { return norm.NFKC.String(input.Trim(typed)) }
