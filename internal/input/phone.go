package input

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/nyaruka/phonenumbers"
)

// IsCountry reports whether code is the ISO code, in capitals, of a country with a numbering plan.
func IsCountry(code string) bool { return phonenumbers.GetSupportedRegions()[code] }

// Phone returns the one spelling of a phone number: E.164 and any extension, each ended by a
// semicolon. The country says how to read a number without "+". The length must fit the numbering
// plan; the range need not be in use, for new ranges open faster than any table is updated.
func Phone(typed, country string) (string, bool) {
	number, extension := cutExtension(plain(typed))
	key, ok := e164(number, country)
	if dash := strings.LastIndexByte(number, '-'); !ok && extension == "" && dash > 0 {
		// Privacy numbers put their extension after a dash.
		if extension = strings.TrimSpace(number[dash+1:]); bareExtension.MatchString(extension) {
			key, ok = e164(number[:dash], country)
		}
	}
	if extension != "" {
		key += ";" + extension
	}
	return key + ";", ok
}

// PhoneEnding returns text that is part of Phone's result for any spelling of that number, or for its
// last digits. It needs no country, because it drops the prefixes that depend on one.
func PhoneEnding(typed string) (string, bool) {
	const fewest, most, longestNumber = 4, 8, 13
	number, extension := cutExtension(plain(Trim(typed)))
	digits, ok := dialled(strings.Replace(number, "(0)", "", 1))
	digits = strings.TrimPrefix(digits, "+")
	if dash := strings.LastIndexByte(number, '-'); extension == "" && dash > 0 &&
		len(strings.TrimLeft(digits, "0")) > longestNumber && bareExtension.MatchString(number[dash+1:]) {
		extension = number[dash+1:]
		digits = strings.TrimSuffix(digits, extension)
	}
	if !ok || len(digits) < fewest {
		return "", false
	}
	if len(digits) >= most {
		digits = strings.TrimPrefix(digits, "0")
	}
	ending := digits[max(0, len(digits)-most):] + ";"
	if extension != "" {
		ending += extension + ";"
	}
	return ending, true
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

func e164(number, country string) (string, bool) {
	digits, ok := dialled(number)
	if !ok {
		return "", false
	}
	parsed, err := parse(digits, country)
	if err != nil || phonenumbers.IsPossibleNumberWithReason(parsed) != phonenumbers.IS_POSSIBLE {
		return "", false
	}
	return "+" + strconv.Itoa(int(parsed.GetCountryCode())) + phonenumbers.GetNationalSignificantNumber(parsed), true
}

// PhoneExample returns a mobile number as people in that country write one.
func PhoneExample(country string) string {
	if example := phonenumbers.GetExampleNumberForType(country, phonenumbers.MOBILE); example != nil {
		return phonenumbers.Format(example, phonenumbers.NATIONAL)
	}
	return "+44 7700 900123"
}
