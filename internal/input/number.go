package input

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// Whole reads a whole number from least to most, in digits of either width. It allows no sign or exponent.
func Whole(typed string, least, most int) (int, bool) {
	n, err := strconv.ParseUint(width.Fold.String(Trim(typed)), 10, 31)
	return int(n), err == nil && int(n) >= least && int(n) <= most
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
