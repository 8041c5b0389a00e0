// Package keyheader reads the Idempotency-Key header, for the shop's API and for package once.
package keyheader

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Name is the request's header.
	Name = "Idempotency-Key"
	// Replayed is the header that marks a reply as a stored one.
	Replayed = "Idempotent-Replayed"
	// MaxLength is that of a key, in characters.
	MaxLength = 255
)

// Parse takes the header's values. It reads a key quoted, as the IETF draft has it, or bare, as
// Stripe's clients send it. It reports false unless there is exactly one key, in readable text.
func Parse(values []string) (string, bool) {
	if len(values) == 0 || slices.ContainsFunc(values, func(other string) bool { return other != values[0] }) {
		return "", false
	}
	key := values[0]
	if strings.HasPrefix(key, `"`) && utf8.ValidString(key) {
		key, _ = strconv.Unquote(key) // A broken key becomes empty, and is refused below.
	}
	unreadable := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	return key, key != "" && utf8.ValidString(key) && !strings.ContainsFunc(key, unreadable) && utf8.RuneCountInString(key) <= MaxLength
}
