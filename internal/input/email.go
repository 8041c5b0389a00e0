package input

import (
	"net/mail"
	"strings"
)

// MaxEmail is the longest address that SMTP can carry.
const MaxEmail = 254

// Email returns the one spelling under which an e-mail address is stored. A Chinese keyboard's
// full stop counts as a dot. The spelling is returned even with the cause Malformed. Version 3 of the
// database accepted addresses such as "li@qq.com。", and their owners must still be able to sign in.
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

// EmailSpellings returns the spellings under which an account may be stored. Version 3 of the database
// treated "。" and a dot as different, so there may be one account under each.
func EmailSpellings(typed string) []string {
	email, _ := Email(typed)
	if email == "" {
		return []string{""}
	}
	return []string{email, plain(Trim(typed))}
}
