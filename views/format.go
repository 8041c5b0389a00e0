package views

import (
	"cmp"
	"strconv"
	"strings"

	"oneorder/internal/input"
	"oneorder/models"
)

// Money writes cents as dollars.
func (l *Locale) Money(cents int64) string {
	symbol := "$"
	if l.chinese {
		symbol = "US$"
	}
	return symbol + l.Count(cents/100) + "." + strconv.FormatInt(100+cents%100, 10)[1:]
}

// Count writes a number with its thousands marked.
func (l *Locale) Count(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return l.printer.Sprint(n)
}

// ProductName falls back on the English name, and on the SKU of a product that is gone.
func (l *Locale) ProductName(p models.Product) string {
	if l.chinese && p.NameZh != "" {
		return p.NameZh
	}
	return cmp.Or(p.Name, p.SKU)
}

// Problem puts a refused field into words. The country chooses the example of a phone number.
func (l *Locale) Problem(p input.Problem, country string) string {
	field := p.Field[strings.LastIndexByte(p.Field, '.')+1:] // "lines[0].sku" is a SKU
	key := FirstText("problem."+field+"-"+string(p.Cause), "problem."+string(p.Cause))
	switch {
	case key == "problem.phone-malformed":
		return l.T(key, input.PhoneExample(country))
	case p.Cause == input.TooSmall, p.Cause == input.TooLarge:
		return l.T(key, l.Money(int64(p.Limit)))
	case p.Limit > 0 && strings.Contains(l.T(key), "%"):
		return l.T(key, p.Limit)
	}
	return l.T(key)
}

func (l *Locale) list(items []string) string { return strings.Join(items, l.T("common.comma")) }

// goods names the lines in one phrase.
func (l *Locale) goods(lines models.Lines, catalogue *models.Catalogue) string {
	names := make([]string, len(lines))
	for i, line := range lines {
		product, _ := catalogue.Find(line.SKU)
		names[i] = l.ProductName(product) + " × " + strconv.Itoa(line.Quantity)
	}
	return l.list(names)
}

// statusKey tells a duplicate from an order that its shopper cancelled.
func statusKey(o models.Order) string {
	switch {
	case o.ReturnDue():
		return "return-due"
	case o.Status == models.StatusCancelled && o.DuplicateOf != 0:
		return "duplicate"
	}
	return string(o.Status)
}
