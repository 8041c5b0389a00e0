package models

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// The limits of one order, and so of a cart.
const (
	MaxLines    = 50
	MaxQuantity = 999
)

// Line is a quantity of one product. In a cart it has no price.
type Line struct {
	SKU        string
	Quantity   int
	PriceCents int64
}

// TotalCents is the price of the whole line.
func (l Line) TotalCents() int64 { return l.PriceCents * int64(l.Quantity) }

// Lines are the goods of a cart, a form or an order. No method changes its receiver.
type Lines []Line

// TotalCents is the price of all the lines.
func (ls Lines) TotalCents() (total int64) {
	for _, line := range ls {
		total += line.TotalCents()
	}
	return total
}

// Units counts the things in the parcel.
func (ls Lines) Units() (units int) {
	for _, line := range ls {
		units += line.Quantity
	}
	return units
}

// Of returns the line for a product, or an empty one.
func (ls Lines) Of(sku string) Line {
	if i := ls.index(sku); i >= 0 {
		return ls[i]
	}
	return Line{}
}

func (ls Lines) index(sku string) int {
	return slices.IndexFunc(ls, func(l Line) bool { return l.SKU == sku })
}

// With sets the quantity of a product. Zero or less removes its line.
func (ls Lines) With(sku string, quantity int) Lines {
	ls = slices.Clone(ls)
	if i := ls.index(sku); i >= 0 {
		ls[i].Quantity = quantity
	} else {
		ls = append(ls, Line{SKU: sku, Quantity: quantity})
	}
	return slices.DeleteFunc(ls, func(l Line) bool { return l.Quantity <= 0 })
}

// Without takes the other lines' quantities away.
func (ls Lines) Without(other Lines) Lines {
	left := slices.Clone(ls)
	for _, line := range other {
		if i := left.index(line.SKU); i >= 0 {
			left[i].Quantity -= line.Quantity
		}
	}
	return slices.DeleteFunc(left, func(l Line) bool { return l.Quantity <= 0 })
}

// Merged has one line for each product, sorted by SKU: the form in which orders are compared and stored.
func (ls Lines) Merged() Lines {
	sorted := slices.Clone(ls)
	slices.SortFunc(sorted, func(a, b Line) int { return cmp.Compare(a.SKU, b.SKU) })
	merged := sorted[:0]
	for _, line := range sorted {
		if n := len(merged); n > 0 && merged[n-1].SKU == line.SKU {
			merged[n-1].Quantity += line.Quantity
		} else {
			merged = append(merged, line)
		}
	}
	return merged
}

// String is the form "mug:2:1800|lamp:1:6800", used in carts, the checkout form and receipts.
func (ls Lines) String() string {
	text := make([]byte, 0, 64)
	for i, line := range ls {
		if i > 0 {
			text = append(text, '|')
		}
		text = append(append(text, url.QueryEscape(line.SKU)...), ':')
		text = append(strconv.AppendInt(text, int64(line.Quantity), 10), ':')
		text = strconv.AppendInt(text, line.PriceCents, 10)
	}
	return string(text)
}

// ParseLines reverses String. It checks the syntax, not the limits of an order.
func ParseLines(text string) (Lines, bool) {
	if text == "" {
		return nil, true
	}
	var lines Lines
	for part := range strings.SplitSeq(text, "|") {
		escaped, numbers, _ := strings.Cut(part, ":")
		quantityText, priceText, _ := strings.Cut(numbers, ":")
		sku, skuErr := url.QueryUnescape(escaped)
		quantity, quantityErr := strconv.ParseUint(quantityText, 10, 20)
		price, priceErr := strconv.ParseUint(priceText, 10, 40)
		if sku == "" || cmp.Or(skuErr, quantityErr, priceErr) != nil {
			return nil, false
		}
		lines = append(lines, Line{sku, int(quantity), int64(price)})
	}
	return lines, true
}
