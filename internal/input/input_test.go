package input

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func TestEverySpellingOfAPhoneNumberIsOneKeyAndCanBeSearchedFor(t *testing.T) {
	for want, row := range map[string]struct {
		country   string
		spellings []string
	}{
		"+8613800138000;": {"CN", []string{"13800138000", "138 0013 8000", "+86 138-0013-8000", "0086 13800138000", "(+86)13800138000",
			"１３８００１３８０００", "\u202d13800138000\u202c", "138–0013–8000", "86 138 0013 8000", "＋８６\u00a0138.0013.8000"}},
		"+8613800138000;7804;": {"CN", []string{"13800138000-7804", "13800138000转7804", "138-0013-8000-7804", "13800138000 分机 7804",
			"13800138000,7804", "13800138000#7804", "+86 13800138000－7804"}},
		"+442079460958;12;":  {"GB", []string{"020 7946 0958 ext. 12", "020 7946 0958 x12", "+44 20 7946 0958 (Ext 12)"}},
		"+861012345678;":     {"CN", []string{"010-12345678", "(010) 1234 5678"}},
		"+861012345678;801;": {"CN", []string{"010-12345678-801"}},
		"+8675512345678;":    {"CN", []string{"+86 0755-1234-5678"}},
		"+14155550132;12;":   {"US", []string{"(415) 555-0132-12"}},
		"+6281234567890;":    {"ID", []string{"+62 812-3456-7890"}},
		"+966501234567;":     {"SA", []string{"٠٥٠١٢٣٤٥٦٧", "۰۵۰۱۲۳۴۵۶۷"}},
		"+85291234567;":      {"CN", []string{"+852 9123 4567"}},
		"+14155550132;":      {"US", []string{"(415) 555-0132", "1-415-555-0132", "415.555.0132"}},
		"+447700900123;":     {"GB", []string{"+44 (0)7700 900123", "07700 900123", "0044 7700 900123"}},
		"+33612345678;":      {"FR", []string{"06 12 34 56 78", "+33 (0)6 12 34 56 78"}},
		"+525512345678;":     {"MX", []string{"55 1234 5678", "+52 55 1234 5678", "+52 1 55 1234 5678", "521 55 1234 5678"}},
		"+8613900139000;":    {"CN", []string{"13900139000\ufffc", "\ufffc139 0013 9000 \ufffc"}},
		"+8613900139000;12;": {"CN", []string{"13900139000 ext. 12 \ufffc", "13900139000-12\ufffc"}},
		"+390212345678;":     {"IT", []string{"02 1234 5678", "+39 02 12345678"}},
	} {
		for _, typed := range row.spellings {
			key, ok := Phone(typed, row.country)
			assert.True(t, ok, typed)
			assert.Equal(t, want, key, typed)
			assert.True(t, slices.ContainsFunc(PhoneEndings(typed), func(ending string) bool { return strings.Contains(want, ending) }), typed)
		}
	}
}

func TestWhatIsNotOnePhoneNumberIsRefused(t *testing.T) {
	for _, typed := range []string{"138****8000", "123", "13800138000 13900139000", "13800138000,13900139000",
		"13800138000/13900139000", "13800138000-13900139000", "call me", "+", "138+00138000", "-7804"} {
		_, ok := Phone(typed, "CN")
		assert.False(t, ok, typed)
	}
}

func TestCents(t *testing.T) {
	for typed, want := range map[string]int64{"18": 1800, "18.5": 1850, "\t$ 0.05\r\n": 5, "US$1,200.00": 120000, "１２．５": 1250, "0": 0} {
		cents, ok := Cents(typed, 1e8)
		assert.True(t, ok, typed)
		assert.Equal(t, want, cents, typed)
	}
	for _, typed := range []string{"", "12,50", "1.234", "-1", "1e3", "1000000.01", strings.Repeat("9", 20)} {
		_, ok := Cents(typed, 1e8)
		assert.False(t, ok, typed)
	}
}

func TestACommaInANumberOnlyMarksThousands(t *testing.T) {
	for typed, want := range map[string]int{"1,000": 1000, "１，０００": 1000, "\t12,345\n": 12345, "1,000,000": 1e6} {
		whole, ok := Whole(typed, 0, 1e6)
		assert.True(t, ok, typed)
		assert.Equal(t, want, whole, typed)
		cents, ok := Cents(typed, 1e8)
		assert.True(t, ok, typed)
		assert.EqualValues(t, 100*want, cents, typed)
	}
	for typed, want := range map[string]Cause{
		"0,500": StrayComma, "０，５００": StrayComma, "$0,500": StrayComma, "00,500": StrayComma, "012,500": StrayComma, "12,50": StrayComma,
		"1,0000": StrayComma, "1000,000": StrayComma, ",500": StrayComma, "1,": StrayComma, "1.000,50": StrayComma,
		"2,000,000": Malformed, "-1,000": Malformed, "1,000.123": Malformed, "many": Malformed,
	} {
		_, whole := Whole(typed, 0, 1e6)
		_, cents := Cents(typed, 1e8)
		assert.False(t, whole || cents, typed)
		assert.Equal(t, want, NumberCause(typed), typed)
	}
}

func TestEverySpellingOfAnEmailAddressIsOne(t *testing.T) {
	for _, typed := range []string{" Li.Wei@QQ.com ", "li.wei@qq。com", "li。wei@qq｡com", "ｌｉ．ｗｅｉ＠ｑｑ．ｃｏｍ"} {
		email, cause := Email(typed)
		assert.Empty(t, cause, typed)
		assert.Equal(t, "li.wei@qq.com", email, typed)
	}
	_, cause := Email("li@qq。。com")
	assert.Equal(t, Malformed, cause)
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{" john  SMITH ", "建国路 ８８ 号", "O’Brien\r\n", "\xff\x00", "13800138000转7804", "1,2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		trimmed := Trim(typed)
		assert.Equal(t, trimmed, Trim(trimmed))
		assert.True(t, utf8.ValidString(Fold(typed)))
		assert.NotContains(t, Fold(typed), "\n", "the directory ends each name with one")
		if Readable(typed) {
			assert.Equal(t, Fold(typed), Fold(" "+typed+"\u200b\r\n"))
		}
		if key, ok := Phone(typed, "CN"); ok {
			assert.Regexp(t, `^\+\d+;(\d{1,6};)?$`, key)
			assert.Regexp(t, `^\+\d+;(\d{1,6};)?$`, LoosePhone(key))
		}
		assert.True(t, utf8.ValidString(LooseText(Fold(typed))+LoosePostcode(typed)))
		for _, ending := range PhoneEndings(typed) {
			assert.Regexp(t, `^\d+;(\d{1,6};)?$`, ending)
		}
	})
}
