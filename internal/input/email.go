package input

import "net/mail"

// MaxEmail is the longest address that SMTP can carry.
const MaxEmail = 254

// Email returns the one spelling under which an e-mail address is stored.
func Email(typed string) (string, Cause) {
	email := Trim(typed)
	if email == "" {
		return "", Missing
	}
	if cause := checkText(email, MaxEmail); cause != "" {
		return "", cause
	}
	email = plain(email)
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email {
		return "", Malformed
	}
	return email, ""
}
