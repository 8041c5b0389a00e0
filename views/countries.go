package views

import (
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/nyaruka/phonenumbers"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"oneorder/internal/input"
)

// LikelyCountry is the checkout's first guess: the region of the browser's language, if it is the page's.
func LikelyCountry(l *Locale, accepted string) string {
	if LocaleFor(accepted) == l {
		for _, tag := range acceptedTags(accepted) {
			if region, _ := tag.Region(); input.IsCountry(region.String()) {
				return region.String()
			}
		}
	}
	region, _ := language.Make(l.Tag).Region()
	return region.String()
}

func (l *Locale) country(code string) string { return countryName(language.Make(l.Tag), code) }

// renamed holds the names in which CLDR 48 differs from the older CLDR that x/text carries.
var renamed = map[language.Tag]map[string]string{
	language.MustParse("en"):    {"MK": "North Macedonia", "MO": "Macao SAR China", "SZ": "Eswatini", "TR": "Türkiye"},
	language.MustParse("zh-CN"): {"MK": "北马其顿"},
}

func countryName(in language.Tag, code string) string {
	if name, ok := renamed[in][code]; ok {
		return name
	}
	region, err := language.ParseRegion(code)
	if err != nil {
		return code
	}
	return display.Regions(in).Name(region)
}

// countryOptions is drawn once for each language: it is half of the checkout page.
func countryOptions(in language.Tag) string {
	codes := map[string]string{}
	for code := range phonenumbers.GetSupportedRegions() {
		codes[countryName(in, code)] = code
	}
	var options strings.Builder
	for _, name := range slices.SortedFunc(maps.Keys(codes), collate.New(in).CompareString) {
		options.WriteString(`<option value="` + codes[name] + `">` + html.EscapeString(name)) // HTML lets an option go unclosed
	}
	return options.String()
}

func (l *Locale) countryChoice(chosen string) templ.Component {
	value := `value="` + strings.ToUpper(input.Trim(chosen)) + `"`
	if before, after, found := strings.Cut(l.countries(), value); found && len(value) == len(`value="XX"`) {
		return templ.Join(templ.Raw(before), templ.Raw(value+" selected"), templ.Raw(after))
	}
	return templ.Join(templ.Raw(`<option value="" selected></option>`), templ.Raw(l.countries()))
}
