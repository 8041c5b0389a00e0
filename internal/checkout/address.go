package checkout

import (
	"regexp"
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
	d := t.Delivery
	street, district, city, region := input.Trim(t.Address), input.Trim(t.District), input.Trim(t.City), input.Trim(t.Region)
	switch parts := district + city + region; {
	case parts == "" || input.Fold(street) == "":
	case inScript(parts, unicode.Han, unicode.Hiragana, unicode.Katakana):
		d.Address = joinUnspaced(street, region, city, district)
	case inScript(parts, unicode.Hangul):
		d.Address = strings.Join(append(missing(strings.Fields(street), region, city, district), street), " ")
	default:
		d.Address = strings.Join(append([]string{street}, missing(places(street), district, city, region)...), "\n")
	}
	return d
}

func inScript(text string, scripts ...*unicode.RangeTable) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, scripts...) })
}

func missing(held []string, parts ...string) []string {
	return slices.DeleteFunc(parts, func(part string) bool {
		return part == "" || slices.ContainsFunc(held, func(text string) bool { return input.Fold(text) == input.Fold(part) })
	})
}

var wordWithDigit = regexp.MustCompile(`\w*\d\w*`)

// places returns the lines and clauses of an address, each without any postcode. A name counts only
// as a whole clause, for Oxford Street need not be in Oxford.
func places(address string) []string {
	return strings.FieldsFunc(wordWithDigit.ReplaceAllString(address, ""), func(r rune) bool { return r == ',' || r == '\n' })
}

// units match a region, a city and a district at the start of a Chinese or Japanese address.
var units = [3]*regexp.Regexp{
	regexp.MustCompile(`^[^路街]{2,3}[省県]`), regexp.MustCompile(`^[^路街]{2,3}市`), regexp.MustCompile(`^[^路街]{2,3}[区县]`),
}

// joinUnspaced walks along the address from the largest part to the smallest, and puts in each that is
// not there. A name counts only with the word for its unit, for 中山路 need not be in 中山.
func joinUnspaced(address string, parts ...string) string {
	const unitWords = "省市区區县縣都府県"
	var whole string
	for i, part := range parts {
		address = strings.TrimLeft(address, " ,，\n")
		after, starts := strings.CutPrefix(address, part)
		last, _ := utf8.DecodeLastRuneInString(part)
		next, size := utf8.DecodeRuneInString(after)
		switch {
		case part == "":
			part = units[i].FindString(address)
			address = address[len(part):]
		case starts && strings.ContainsRune(unitWords, next):
			part, address = part+string(next), after[size:]
		case starts && strings.ContainsRune(unitWords, last):
			address = after
		case strings.HasPrefix(whole, part) && i == 1: // Beijing is its own province
			part = ""
		}
		whole += part
	}
	return whole + address
}

// CheckLengths lists the fields that are past their limits. It lets an unfinished form through.
func CheckLengths(t models.Typing) (problems input.Problems) {
	for _, field := range []struct {
		name, text string
		limit      int
	}{
		{"name", t.Name, MaxName}, {"country", t.Country, MaxName}, {"phone", t.Phone, MaxPhone}, {"address", t.Address, MaxAddress},
		{"district", t.District, MaxAddress}, {"city", t.City, MaxAddress}, {"region", t.Region, MaxAddress},
		{"postcode", t.Postcode, MaxPostcode}, {"note", t.Note, MaxNote}, {"payment", t.Payment, MaxName},
	} {
		if utf8.RuneCountInString(field.text) > field.limit {
			problems.Add(field.name, input.TooLong, field.limit)
		}
	}
	return problems
}
