package input

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Whole reads a whole number from least to most, in the digits of any script. It allows commas between
// thousands, but no sign or exponent.
func Whole(typed string, least, most int) (int, bool) {
	n, err := strconv.ParseUint(ungrouped(strings.Map(asciiDigit, Trim(typed))), 10, 31)
	return int(n), err == nil && int(n) >= least && int(n) <= most
}

// asciiDigit turns a digit of any script into 0 to 9, and leaves other characters alone. Unicode lists
// each script's digits in order, so a digit's value is its distance from the zero before it.
func asciiDigit(r rune) rune {
	if !unicode.IsDigit(r) {
		return r
	}
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}

// thousands matches a number whose commas all mark thousands. It does not match "12,50" or "0,500",
// because much of the world would mean a decimal comma by those.
var thousands = regexp.MustCompile(`^[^\d,.]*[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?$`)

// ungrouped removes a number's commas if all of them mark thousands.
func ungrouped(number string) string {
	number = strings.ReplaceAll(number, "，", ",")
	if thousands.MatchString(number) {
		return strings.ReplaceAll(number, ",", "")
	}
	return number
}

// NumberCause says why Whole or Cents refused a number.
func NumberCause(typed string) Cause {
	if strings.Contains(ungrouped(plain(Trim(typed))), ",") {
		return StrayComma
	}
	return Malformed
}

var price = regexp.MustCompile(`^(?:(?:us)?\$ ?)?(\d{1,12})(?:\.(\d{1,2}))?$`)

// Cents reads a price such as "18", "18.5" or "$1,200.00", and returns it in cents. It refuses more than most.
func Cents(typed string, most int64) (int64, bool) {
	parts := price.FindStringSubmatch(ungrouped(plain(Trim(typed))))
	if parts == nil {
		return 0, false
	}
	cents, err := strconv.ParseInt(parts[1]+(parts[2] + "00")[:2], 10, 64)
	return cents, err == nil && cents <= most
}
