package input

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Whole reads a whole number from least to most, in the digits of any script. It allows no sign or exponent.
func Whole(typed string, least, most int) (int, bool) {
	n, err := strconv.ParseUint(strings.Map(asciiDigit, Trim(typed)), 10, 31)
	return int(n), err == nil && int(n) >= least && int(n) <= most
}

// asciiDigit leaves other characters alone. Unicode lays out every script's digits in runs from 0 to 9.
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

// A comma is allowed only between thousands: "12,50" could mean two different prices.
var price = regexp.MustCompile(`^(?:(?:us)?\$ ?)?(\d{1,3}(?:,\d{3})+|\d{1,12})(?:\.(\d{1,2}))?$`)

// Cents reads a price such as "18", "18.5" or "$1,200.00", of at most most cents.
func Cents(typed string, most int64) (int64, bool) {
	parts := price.FindStringSubmatch(plain(Trim(typed)))
	if parts == nil {
		return 0, false
	}
	cents, err := strconv.ParseInt(strings.ReplaceAll(parts[1], ",", "")+(parts[2] + "00")[:2], 10, 64)
	return cents, err == nil && cents <= most
}
