package input

import (
	"net/mail"
	"strings"
)

// MaxEmail is the longest address that SMTP can carry.
const MaxEmail = 254

// Email returns the one spelling under which an e-mail address is stored. A Chinese keyboard's
// full stop counts as a dot. A Malformed address is spelt too, because an account from format 3 may
// have one, such as "li@qq.com。", and must still be able to sign in.
func Email(typed string) (string, Cause) {
	email := Trim(typed)
	if email == "" {
		return "", Missing
	}
	if cause := checkText(email, MaxEmail); cause != "" {
		return "", cause
	}
	email = strings.ReplaceAll(plain(email), "。", ".")
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email {
		return email, Malformed
	}
	return email, ""
}

// EmailSpellings returns those under which an account may be stored. Format 3 told "。" from a dot, so
// it may have left one account under each spelling.
func EmailSpellings(typed string) []string {
	email, _ := Email(typed)
	if email == "" {
		return []string{""}
	}
	return []string{email, plain(Trim(typed))}
}
