package views

import (
	"slices"
	"unicode"

	"oneorder/models"
	"oneorder/models/desk"
)

type comparedRow struct {
	label string
	cells []comparedText
}

// comparedText is a value, cut around the part in which it differs from the others of its row.
type comparedText struct {
	before, middle, after string
}

// compare returns a row for each detail that any of the orders has.
func compare(p Page, orders []desk.Shown, catalogue *models.Catalogue) (rows []comparedRow) {
	add := func(label string, detail func(models.Order) string) {
		values := make([]string, len(orders))
		for i, order := range orders {
			values[i] = detail(order.Order)
		}
		if slices.Max(values) != "" {
			rows = append(rows, comparedRow{p.T(label), markDifferences(values)})
		}
	}
	add("case.goods", func(o models.Order) string { return p.goods(o.Lines, catalogue.AsOrdered(o.ID)) })
	add("common.total", func(o models.Order) string { return p.Money(o.Lines.TotalCents()) })
	add("field.name", func(o models.Order) string { return o.Name })
	add("field.phone", func(o models.Order) string { return o.Phone })
	add("field.country", func(o models.Order) string { return p.country(o.Country) })
	add("field.address", func(o models.Order) string { return o.Address })
	add("field.postcode", func(o models.Order) string { return o.Postcode })
	add("field.note", func(o models.Order) string { return o.Note })
	return rows
}

// markDifferences leaves unmarked only the start and the end that all the values share.
func markDifferences(values []string) []comparedText {
	if slices.Min(values) == slices.Max(values) {
		return slices.Repeat([]comparedText{{before: values[0]}}, len(values))
	}
	first := []rune(values[0])
	head, tail := len(first), len(first)
	for _, value := range values {
		head = min(head, sharedStart(first, []rune(value)))
	}
	head = wholeWords(first[:head])
	for _, value := range values {
		tail = min(tail, sharedStart(reversed(first[head:]), reversed([]rune(value)[head:])))
	}
	tail = wholeWords(reversed(first)[:tail])
	cells := make([]comparedText, len(values))
	for i, value := range values {
		runes := []rune(value)
		end := len(runes) - tail
		cells[i] = comparedText{string(runes[:head]), string(runes[head:end]), string(runes[end:])}
	}
	return cells
}

// wholeWords returns the length of text without a word that is cut off at its end.
func wholeWords(text []rune) int {
	n := len(text)
	for n > 0 && !unicode.IsSpace(text[n-1]) && !unicode.Is(unicode.Han, text[n-1]) {
		n--
	}
	return n
}

func sharedStart(a, b []rune) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func reversed(runes []rune) []rune {
	runes = slices.Clone(runes)
	slices.Reverse(runes)
	return runes
}
