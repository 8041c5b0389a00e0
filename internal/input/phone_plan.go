package input

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/nyaruka/phonenumbers"
)

// IsCountry reports whether code is the ISO code, in capitals, of a country with a numbering plan.
func IsCountry(code string) bool { return phonenumbers.GetSupportedRegions()[code] }

// PhoneExample returns a mobile number as people in that country write one. Where the library's
// national spelling would not be read back as the same number, it gives the international one.
func PhoneExample(country string) string {
	example := phonenumbers.GetExampleNumberForType(country, phonenumbers.MOBILE)
	if example == nil {
		return "+44 7700 900123"
	}
	national := phonenumbers.Format(example, phonenumbers.NATIONAL)
	if read, _ := e164(national, country); read == phonenumbers.Format(example, phonenumbers.E164) {
		return national
	}
	return phonenumbers.Format(example, phonenumbers.INTERNATIONAL)
}

// e164 reads a number that has no extension. It runs for every order and the library is slow, so a
// number in use costs only two calls: one to parse it, and one to find its range.
func e164(typed, country string) (string, bool) {
	digits, ok := dialled(typed)
	if !ok || filler(digits) {
		return "", false
	}
	if number, ok := readDigits(digits, country); ok {
		return number, true
	}
	// The library misses a calling code without its "+" where numbers vary much in length.
	if strings.HasPrefix(digits, strconv.Itoa(phonenumbers.GetCountryCodeForRegion(country))) {
		return readDigits("+"+digits, country)
	}
	return "", false
}

func readDigits(digits, country string) (string, bool) {
	number, err := phonenumbers.Parse(digits, country)
	if err != nil {
		return "", false
	}
	dropMexicanOne(number)
	national := phonenumbers.GetNationalSignificantNumber(number)
	if filler(national) || !plausible(number, len(national), country) {
		return "", false
	}
	return "+" + strconv.Itoa(int(number.GetCountryCode())) + national, true
}

// filler reports whether one digit is repeated throughout, as people do to get past a form.
func filler(digits string) bool { return digits == "" || strings.Trim(digits, digits[:1]) == "" }

// dropMexicanOne removes the 1 that came before Mexico's ten-digit mobile numbers until 2019.
// Contact lists still hold it, but the library no longer knows it.
func dropMexicanOne(number *phonenumbers.PhoneNumber) {
	const mexico, tenDigits = 52, 10_000_000_000
	if number.GetCountryCode() == mexico && number.GetNationalNumber()/tenDigits == 1 {
		number.NationalNumber = new(number.GetNationalNumber() % tenDigits)
	}
}

// plausible accepts a number in a range that the library knows. New ranges open faster than any
// table is updated, so it accepts other numbers too, unless a digit seems to be lost or added: the
// length is unusual in that country, or the range is known with one digit more or fewer.
func plausible(number *phonenumbers.PhoneNumber, length int, country string) bool {
	// Naming the country saves a search among those that share its calling code.
	if phonenumbers.IsValidNumberForRegion(number, country) {
		return true
	}
	if !slices.Contains(usualLengths()[number.GetCountryCode()], int32(length)) {
		return phonenumbers.IsValidNumber(number)
	}
	known := func(national uint64) bool {
		return phonenumbers.IsValidNumber(&phonenumbers.PhoneNumber{
			CountryCode: number.CountryCode, NationalNumber: &national,
			ItalianLeadingZero: number.ItalianLeadingZero, NumberOfLeadingZeros: number.NumberOfLeadingZeros,
		})
	}
	national := number.GetNationalNumber()
	oneDigitOff := known(national*10) || known(national/10)
	return !oneDigitOff || known(national)
}

// usualLengths lists, for each calling code, the lengths of mobile numbers and of a typical landline.
// A plan's full list is too wide to catch a slip: with service numbers, China's runs from 7 to 12.
var usualLengths = sync.OnceValue(func() map[int32][]int32 {
	lengths := map[int32][]int32{}
	plans, _ := phonenumbers.MetadataCollection() // the library loaded it when the program started
	for _, plan := range plans.GetMetadata() {
		mobile := plan.GetMobile().GetPossibleLength()
		if len(mobile) == 0 { // the library's way to say "every length in the plan"
			mobile = plan.GetGeneralDesc().GetPossibleLength()
		}
		landline := int32(len(plan.GetFixedLine().GetExampleNumber()))
		code := plan.GetCountryCode()
		lengths[code] = slices.Concat(lengths[code], mobile, []int32{landline})
	}
	return lengths
})
