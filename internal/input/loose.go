package input

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"
	"golang.org/x/text/unicode/norm"
)

// The loose forms go into an order's fingerprint, which decides whether the shop asks "order this
// again?". A needless question costs the shopper one click, but a missed one sends a second parcel.
// So these forms ignore more differences than Fold and Phone do.

// LooseText takes the result of Fold, and drops accents and the "#" before a number.
func LooseText(folded string) string {
	if !strings.ContainsFunc(folded, func(r rune) bool { return r == '#' || !common(r) }) {
		return folded
	}
	// Folding again keeps "12#3" apart from "123", as it does "12 3".
	return Fold(lookAlikes.Replace(withoutAccents(folded)))
}

// lookAlikes drops "#", and replaces the letters that Unicode does not split into a plain letter and an accent.
var lookAlikes = strings.NewReplacer("#", " ", pastedObject, "",
	"ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe", "ё", "е")

// withoutAccents drops marks only from Latin and Greek letters. In other scripts a mark is a vowel
// or makes another letter, and nobody leaves it out: か is not が, and и is not й.
func withoutAccents(s string) string {
	accentable := false
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if !unicode.Is(unicode.Mn, r) {
			accentable = unicode.In(r, unicode.Latin, unicode.Greek)
		} else if accentable {
			return -1
		}
		return r
	}, norm.NFD.String(s)))
}

// LoosePostcode drops spaces and dashes, and the last four digits of a ZIP+4 code.
func LoosePostcode(typed string) string {
	code := strings.ReplaceAll(strings.ReplaceAll(LooseText(Fold(typed)), " ", ""), "-", "")
	if len(code) == len("941031234") && strings.Trim(code, "0123456789") == "" {
		return code[:len("94103")]
	}
	return code
}

// LoosePhone takes the result of Phone, and drops what may or may not follow the calling code:
//   - the code again. Where numbers vary in length, "49 171 2345678" without its "+" is also a
//     possible national number, and Phone reads it as one.
//   - a mark for mobile numbers that only callers from abroad dial, such as Argentina's 9.
func LoosePhone(key string) string {
	code, rest := cutCallingCode(key)
	digits := strconv.Itoa(code)
	for strings.HasPrefix(rest, digits) {
		rest = strings.TrimPrefix(rest[len(digits):], "0")
	}
	return "+" + digits + strings.TrimPrefix(rest, phonenumbers.GetCountryMobileToken(code))
}

// cutCallingCode splits "+447700900123" into 44 and the rest. No calling code is the start of another,
// so the first match is the right one.
func cutCallingCode(key string) (code int, rest string) {
	const longest = 3
	key = strings.TrimPrefix(key, "+")
	for length := 1; length <= min(longest, len(key)); length++ {
		if code, _ := strconv.Atoi(key[:length]); phonenumbers.GetSupportedCallingCodes()[code] {
			return code, key[length:]
		}
	}
	return 0, key
}
