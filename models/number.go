package models

import (
	"slices"
	"strings"

	"oneorder/internal/input"
)

// OrderID counts orders in the sequence of their commits. Zero is no order.
type OrderID int64

// An order number is the ID, shuffled so that a mistyped number does not name the neighbouring
// order, in Crockford's base 32, which has no I, L, O or U to mishear. It is not a secret.
const (
	numberAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	numberMask     = 1<<40 - 1
	shuffle        = 0x9E3779B97F
	unshuffle      = 0x4C19BC067F // shuffle × unshuffle = 1, modulo 2⁴⁰
)

// Number returns what shoppers know the order by, such as "7K3M-Q9TX".
func (id OrderID) Number() string {
	n := uint64(id) * shuffle & numberMask
	n = (n ^ n>>20) * shuffle & numberMask
	number := []byte("0000-0000")
	for i, place := range slices.Backward(number) {
		if place != '-' {
			number[i], n = numberAlphabet[n%32], n/32
		}
	}
	return string(number)
}

// ParseNumber reads an order number in any case or width, with or without its dash or a leading "#".
func ParseNumber(typed string) (OrderID, bool) {
	if len(typed) > 100 { // far more than any spelling takes, and folding can make text much longer
		return 0, false
	}
	var n uint64
	length := 0
	for _, r := range strings.ToUpper(input.Fold(typed)) {
		switch r {
		case '-', ' ', '#':
			continue
		case 'O':
			r = '0'
		case 'I', 'L':
			r = '1'
		}
		digit := strings.IndexRune(numberAlphabet, r)
		if digit < 0 {
			return 0, false
		}
		n, length = n*32+uint64(digit), length+1
	}
	n = n * unshuffle & numberMask
	n = (n ^ n>>20) * unshuffle & numberMask
	if length != 8 || n == 0 {
		return 0, false
	}
	return OrderID(n), true
}
