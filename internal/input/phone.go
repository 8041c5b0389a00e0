package input

import (
	"regexp"
	"slices"
	"strings"
)

// Phone returns one spelling for all ways of writing a number: the international (E.164) form and any
// extension, each ended by a semicolon, as in "+447700900123;12;". The country says how to read a
// number without "+". See plausible for what is refused.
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

// PhoneEndings is for the desk's search, where staff type a number, or its last digits, with no country.
// It returns the texts to look for within the results of Phone. Digits after a last dash may be
// part of the number or an extension, so there is one text for each reading.
func PhoneEndings(typed string) (endings []string) {
	const fewest, most = 4, 8 // The last eight digits tell numbers apart, and leave out the calling code.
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
	// Argentina dials a mobile number with 15 in its middle, which the international form lacks.
	if digits, _ := dialled(number); len(digits) >= len("341151234567") && strings.Contains(digits, "15") {
		if key, ok := e164(number, "AR"); ok && strings.HasPrefix(key, "+549") {
			endings = append(endings, withExtension(strings.TrimPrefix(key, "+549"), extension))
		}
	}
	return endings
}

// PhoneSpellings returns the text in which a search finds an order's phone. That is its key, the result
// of Phone, and also the digits as they were typed if the key does not end like them.
func PhoneSpellings(key, typed string) string {
	if number, _ := dialled(typed); len(number) >= 8 && strings.Contains(key, number[len(number)-8:]+";") {
		return key // as for nearly every order
	}
	endings := PhoneEndings(typed)
	if len(endings) == 0 || slices.ContainsFunc(endings, func(ending string) bool { return strings.Contains(key, ending) }) {
		return key
	}
	return key + endings[0]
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

// cutAtDash splits off what may be an extension. The stand-in numbers that Chinese marketplaces give
// out, to hide a customer's own, have their extension after a dash.
func cutAtDash(s string) (number, extension string, ok bool) {
	number, extension, _ = strings.CutLast(s, "-")
	extension = strings.TrimSpace(extension)
	return number, extension, number != "" && bareExtension.MatchString(extension)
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

// dialled keeps the digits and a leading "+", and drops punctuation. It refuses anything else,
// such as the stars of a masked number.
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
