package checkout

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/input"
	"oneorder/models"
)

func FuzzJoiningAnAddressLosesNoLetterOrDigitOfTheStreet(f *testing.F) {
	f.Add("23 High St, Oxford OX1 4AA", "", "Oxford", "Oxfordshire")
	f.Add("北京市朝阳区建国路88号", "朝阳", "北京", "北京市")
	f.Add("广东省，中山路1号", "", "中山", "")
	f.Add("테헤란로 152", "강남구", "서울", "")
	f.Add("\xff", "区", "\xe5", " ")
	f.Fuzz(func(t *testing.T, street, district, city, region string) {
		rest := Joined(models.Typing{Address: street, District: district, City: city, Region: region}).Address
		for _, r := range input.Trim(street) {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				var found bool
				_, rest, found = strings.Cut(rest, string(r))
				assert.True(t, found, "%q is lost", r)
			}
		}
	})
}
