package models

import (
	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"

	"oneorder/internal/input"
)

// The length of a password, in characters.
const (
	MinPassword = 8
	MaxPassword = 200
)

// hashPassword uses 19 MB and two passes of Argon2id. Only one hash runs at a time, so that a
// flood of sign-ins cannot take the memory or the cores from the checkout.
func (s *Store) hashPassword(password string) (string, error) {
	s.hashing.Lock()
	defer s.hashing.Unlock()
	return argon2id.CreateHash(plainPassword(password),
		&argon2id.Params{Memory: 19 * 1024, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32})
}

func (s *Store) checkPassword(password, hash string) error {
	if hash == "" {
		_, _ = s.hashPassword(password) // only to spend the same time
		return ErrWrongPassword
	}
	s.hashing.Lock()
	defer s.hashing.Unlock()
	match, err := argon2id.ComparePasswordAndHash(plainPassword(password), hash)
	if err == nil && !match {
		return ErrWrongPassword
	}
	return err
}

// plainPassword makes a password the same on every keyboard, and when it is pasted with a space.
func plainPassword(typed string) string { return norm.NFKC.String(input.Trim(typed)) }
