package checkout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"oneorder/internal/input"
	"oneorder/models"
)

// Joined returns the form's details with the parts of the address in one text, in the order in which
// its script writes them. A part that the address box holds already is not repeated.
func Joined(t models.Typing) models.Delivery {
	d, street := t.Delivery, input.Trim(t.Address)
	parts := slices.DeleteFunc([]string{input.Trim(t.District), input.Trim(t.City), input.Trim(t.Region)},
		func(part string) bool { return part == "" || holds(street, part) })
	if len(parts) == 0 || input.Fold(street) == "" {
		return d
	}
	parts = slices.Insert(parts, 0, street)
	separator, largestFirst := addressStyle(parts[1])
	if largestFirst {
		slices.Reverse(parts)
		parts = slices.Compact(parts) // Beijing is its own province
	}
	d.Address = strings.Join(parts, separator)
	return d
}

func addressStyle(part string) (separator string, largestFirst bool) {
	for _, r := range part {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			return "", true
		} else if unicode.Is(unicode.Hangul, r) {
			return " ", true
		}
	}
	return "\n", false
}

// holds looks for a whole line or clause where there are such, for Oxford Street need not be in Oxford.
func holds(address, part string) bool {
	if _, runsTogether := addressStyle(part); runsTogether {
		return strings.Contains(address, part)
	}
	clauses := strings.FieldsFunc(address, func(r rune) bool { return r == ',' || r == '\n' })
	return slices.ContainsFunc(clauses, func(clause string) bool { return input.Fold(clause) == input.Fold(part) })
}

// CheckLengths lists the fields that are past their limits. It lets an unfinished form through.
func CheckLengths(t models.Typing) (problems input.Problems) {
	for _, field := range []struct {
		name, text string
		limit      int
	}{
		{"name", t.Name, MaxName}, {"country", t.Country, MaxName}, {"phone", t.Phone, MaxPhone}, {"address", t.Address, MaxAddress},
		{"district", t.District, MaxAddress}, {"city", t.City, MaxAddress}, {"region", t.Region, MaxAddress},
		{"postcode", t.Postcode, MaxPostcode}, {"note", t.Note, MaxNote},
	} {
		if utf8.RuneCountInString(field.text) > field.limit {
			problems.Add(field.name, input.TooLong, field.limit)
		}
	}
	return problems
}
