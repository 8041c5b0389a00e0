package input

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/nyaruka/phonenumbers"
)

// parse is phonenumbers.Parse for a string of digits. That function costs a tenth of a whole order,
// and has nothing to do for a number in which no prefix of the country's plan has to be taken off.
func parse(digits, country string) (*phonenumbers.PhoneNumber, error) {
	if plan, ok := plans()[country]; ok {
		national := strings.TrimPrefix(digits, plan.international)
		if n, err := strconv.ParseUint(national, 10, 63); err == nil && !plan.prefixes().MatchString(national) {
			return &phonenumbers.PhoneNumber{CountryCode: &plan.code, NationalNumber: &n}, nil
		}
	}
	return phonenumbers.Parse(digits, country)
}

type plan struct {
	code          int32
	international string // "+" and the code
	prefixes      func() *regexp.Regexp
}

var plans = sync.OnceValue(func() map[string]*plan {
	plans := map[string]*plan{}
	metadata, _ := phonenumbers.MetadataCollection() // without it, every number takes the long way
	for _, m := range metadata.GetMetadata() {
		code := strconv.Itoa(int(m.GetCountryCode()))
		if phonenumbers.GetRegionCodeForCountryCode(int(m.GetCountryCode())) != m.GetId() {
			continue // it shares its code, and a "+" number is read by the other country's plan
		}
		plans[m.GetId()] = &plan{m.GetCountryCode(), "+" + code, sync.OnceValue(func() *regexp.Regexp {
			prefixes := slices.DeleteFunc([]string{"0", code, m.GetInternationalPrefix(), m.GetNationalPrefixForParsing()},
				func(prefix string) bool { return prefix == "" })
			return regexp.MustCompile("^(?:" + strings.Join(prefixes, "|") + ")")
		})}
	}
	return plans
})
