// Package sign adds a signature to values that the shop hands out, such as guest IDs and request IDs.
// When one comes back, the shop can tell that it is unchanged without having stored it.
package sign

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"hash"
	"strings"
	"sync"
)

// Purpose says what a value is for. It is signed too, so a cookie cannot be passed off as an API token.
type Purpose string

// Signer signs with HMAC-SHA256, cut to 128 bits. It does not encrypt: anyone can read a signed value.
// It is safe for concurrent use.
type Signer struct{ macs sync.Pool }

// New returns a signer for the key.
func New(key string) *Signer {
	s := new(Signer)
	s.macs.New = func() any { return hmac.New(sha256.New, []byte(key)) }
	return s
}

// Seal joins the fields with dots and appends a signature. Only the last field may hold a dot.
func (s *Signer) Seal(purpose Purpose, fields ...string) string {
	text := strings.Join(fields, ".")
	return text + "." + s.Signature(purpose, text)
}

// Open returns the n fields of a value that Seal made for this purpose, and false for any other value.
func (s *Signer) Open(purpose Purpose, sealed string, n int) ([]string, bool) {
	text, signature, found := strings.CutLast(sealed, ".")
	if !found || !hmac.Equal([]byte(signature), []byte(s.Signature(purpose, text))) {
		return nil, false
	}
	fields := strings.SplitN(text, ".", n)
	return fields, len(fields) == n
}

// Signature returns 22 characters that are safe in a URL or a cookie.
func (s *Signer) Signature(purpose Purpose, text string) string {
	mac := s.macs.Get().(hash.Hash)
	defer s.macs.Put(mac)
	mac.Reset()
	message := []byte(string(purpose) + "\x00" + text)
	mac.Write(message)
	return base64.RawURLEncoding.EncodeToString(mac.Sum(message[:0])[:16])
}
