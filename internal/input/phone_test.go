package input

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/nyaruka/phonenumbers"
	"github.com/stretchr/testify/assert"
)

func TestAPhoneNumberWithADigitLostOrAddedIsRefused(t *testing.T) {
	for country, numbers := range map[string][]string{
		"CN": {"1380013800", "138001380000", "138-0013-800", "138-0013-80000", "+86 1380013800", "1380013800-7804", "010-1234567", "010-123456789"},
		"GB": {"07700 90012", "07700 9001234", "07400 12345", "020 7946 095", "+86 1380013800"},
		"US": {"(415) 555-013", "(415) 555-01322"},
		"JP": {"090-1234-567", "03-1234-56789"},
		"IN": {"81234 5678", "81234 567890"},
		"DE": {"01512 345678"},
		"MX": {"+52 1 55 1234 56789", "+52 2 55 1234 5678"},
	} {
		for _, typed := range numbers {
			_, ok := Phone(typed, country)
			assert.False(t, ok, "%s in %s", typed, country)
		}
	}
}

func TestAFillerIsRefusedInEveryCountry(t *testing.T) {
	for country := range phonenumbers.GetSupportedRegions() {
		code := "+" + strconv.Itoa(phonenumbers.GetCountryCodeForRegion(country))
		for _, typed := range []string{"000-000-0000", "1111111111", "2222222", "8888 8888", "999999999", code + " 2222222222", code + " 999999999"} {
			_, ok := Phone(typed, country)
			assert.False(t, ok, "%s in %s", typed, country)
		}
	}
}

func TestAnUnassignedRangeIsAccepted(t *testing.T) {
	for country, numbers := range map[string][]string{
		"GB": {"07700 900123", "01632 960123"}, "US": {"(415) 555-0132", "(411) 055-0132"},
		"CN": {"+1 380 013 8000", "154 0013 8000", "13800000000"}, "JP": {"090-0123-4567"},
	} {
		for _, typed := range numbers {
			_, ok := Phone(typed, country)
			assert.True(t, ok, "%s in %s", typed, country)
		}
	}
	// The benchmark and the chaos run fill these ranges with any digits.
	for n := range 2000 {
		digits := fmt.Sprintf("%08d", n*7_654_321%100_000_000)
		for start, country := range map[string]string{"138": "CN", "139": "CN", "+86 150": "CN", "077": "GB", "41": "US"} {
			_, ok := Phone(start+digits, country)
			assert.True(t, ok, start+digits)
		}
	}
}

func TestEveryCountrysExampleIsRightWhenTypedBack(t *testing.T) {
	for _, country := range slices.Sorted(maps.Keys(phonenumbers.GetSupportedRegions())) {
		key, ok := Phone(PhoneExample(country), country)
		assert.True(t, ok, country)
		if example := phonenumbers.GetExampleNumberForType(country, phonenumbers.MOBILE); example != nil {
			assert.Equal(t, phonenumbers.Format(example, phonenumbers.E164)+";", key, country)
		}
	}
}

func TestEveryCountrysNumbersAreLooselyTheSameWithAndWithoutTheirCode(t *testing.T) {
	for country := range phonenumbers.GetSupportedRegions() {
		for _, kind := range []phonenumbers.PhoneNumberType{phonenumbers.MOBILE, phonenumbers.FIXED_LINE} {
			example := phonenumbers.GetExampleNumberForType(country, kind)
			if example == nil {
				continue
			}
			full := phonenumbers.Format(example, phonenumbers.E164)
			for _, typed := range []string{full, strings.TrimPrefix(full, "+"), phonenumbers.GetNationalSignificantNumber(example)} {
				key, ok := Phone(typed, country)
				assert.True(t, ok, "%s in %s", typed, country)
				assert.Equal(t, LoosePhone(full+";"), LoosePhone(key), "%s in %s", typed, country)
			}
		}
	}
}

func BenchmarkPhone(b *testing.B) {
	for _, row := range []struct{ name, typed, country string }{
		{"national", "138 0013 8000", "CN"}, {"international", "+86 150-0013-8000", "CN"},
		{"shared code", "(415) 555-0132", "US"}, {"unassigned", "07700 900123", "GB"}, {"extension", "13800138000-7804", "CN"},
	} {
		b.Run(row.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, ok := Phone(row.typed, row.country); !ok {
					b.Fatal("refused")
				}
			}
		})
	}
}
