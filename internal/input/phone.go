package input

import (
	"regexp"
	"strings"
)

// Phone returns the key under which a phone number is stored: E.164 and any extension, each ended by
// a semicolon. The country says how to read a number without "+". See plausible for what is refused.
func Phone(typed, country string) (string, bool) {
	number, extension := cutExtension(plainPhone(typed))
	key, ok := e164(number, country)
	if !ok && extension == "" {
		if number, extension, ok = cutAtDash(number); ok {
			key, ok = e164(number, country)
		}
	}
	return withExtension(key, extension), ok
}

// PhoneEndings returns texts of which one is part of Phone's result for any spelling of that
// number, or for its last digits. With no country to go by, a last group of digits after a dash is
// read both as part of the number and as an extension.
func PhoneEndings(typed string) (endings []string) {
	const fewest, most = 4, 8 // eight digits tell numbers apart, and hold no country's prefix
	add := func(number, extension string, fewest int) {
		digits, ok := dialled(strings.Replace(number, "(0)", "", 1))
		if digits = strings.TrimPrefix(digits, "+"); !ok || len(digits) < fewest {
			return
		} else if len(digits) >= most {
			digits = strings.TrimPrefix(digits, "0")
		}
		endings = append(endings, withExtension(digits[max(0, len(digits)-most):], extension))
	}
	number, extension := cutExtension(plainPhone(typed))
	add(number, extension, fewest)
	if before, after, ok := cutAtDash(number); ok && extension == "" {
		add(before, after, most)
	}
	return endings
}

func plainPhone(typed string) string {
	return plain(Trim(strings.ReplaceAll(typed, pastedObject, "")))
}

func withExtension(number, extension string) string {
	if extension == "" {
		return number + ";"
	}
	return number + ";" + extension + ";"
}

// cutAtDash splits off what may be an extension. Privacy numbers put theirs after a dash.
func cutAtDash(s string) (number, extension string, ok bool) {
	dash := strings.LastIndexByte(s, '-')
	extension = strings.TrimSpace(s[dash+1:])
	return s[:max(0, dash)], extension, dash > 0 && bareExtension.MatchString(extension)
}

var (
	namedExtension = regexp.MustCompile(`^(.*?)[\s,(]*(?:转|轉|分机|分機|extension|ext|x|#|,)[\s.:]*(\d{1,6})\)?$`)
	bareExtension  = regexp.MustCompile(`^\d{1,6}$`)
)

func cutExtension(s string) (number, extension string) {
	if strings.ContainsAny(s, "x#,转轉分") {
		if parts := namedExtension.FindStringSubmatch(s); parts != nil {
			return parts[1], parts[2]
		}
	}
	return s, ""
}

// dialled drops punctuation. It refuses anything else, such as the stars of a masked number.
func dialled(number string) (string, bool) {
	digits := make([]byte, 0, 24)
	for _, r := range number {
		switch {
		case r >= '0' && r <= '9', r == '+' && len(digits) == 0:
			digits = append(digits, byte(r))
		case !strings.ContainsRune(" \t-./()", r):
			return "", false
		}
	}
	return string(digits), true
}
