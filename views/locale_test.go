package views

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryMessageIsInBothLanguagesWithTheSameArguments(t *testing.T) {
	verbs := regexp.MustCompile(`%(\[\d\])?[a-z]`)
	for key, message := range texts() {
		assert.NotEmpty(t, message.En, key)
		assert.Regexp(t, `\p{Han}|^(Redis|[^a-zA-Z]|%s)+$`, message.Zh, key)
		assert.Equal(t, verbs.FindAllString(message.En, -1), verbs.FindAllString(message.Zh, -1), key)
	}
}

// Keys that are put together as the code runs are checked on every page that the other tests open.
func TestEveryKeyInTheCodeHasAMessage(t *testing.T) {
	files, _ := filepath.Glob("../*/*.go")
	nested, _ := filepath.Glob("../*/*/*.go")
	literal, found := regexp.MustCompile(`\b[tT]\("([a-z-]+\.[a-z_-]*[a-z])"[,)]`), 0
	code := regexp.MustCompile(`(?:failure\{|Failure\()http\.\w+, "([a-z-]+)"`)
	for _, file := range append(files, nested...) {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range literal.FindAllStringSubmatch(string(source), -1) {
			found++
			assert.True(t, HasText(match[1]), "%s in %s", match[1], file)
		}
		for _, match := range code.FindAllStringSubmatch(string(source), -1) {
			assert.True(t, HasText("error."+match[1]), match[1])
		}
	}
	assert.Greater(t, found, 100)
}

func TestABadTagDoesNotSpoilTheOthers(t *testing.T) {
	for header, want := range map[string]string{
		"zh-CN,zh;q=0.9,xx;q=0.8": "zh-CN CN", "xx,zh-TW;q=0.5": "zh-CN TW", "en;q=high,zh-HK": "zh-CN HK", "en-GB,not a tag": "en GB",
		"*,und,x-mine,zh-SG;q=0.1": "zh-CN SG", "zh;q=0.2,,xx,en-AU;q=0.7": "en AU", "zh;q=0,en-IE,zh-CN": "en IE",
		"de-AT,xx,en;q=0.5": "en AT", "zh-TW" + strings.Repeat(",fr-CA;q=0.5", 50): "zh-CN TW", "xx": "en US", "": "en US",
	} {
		locale := LocaleFor(header)
		assert.Equal(t, want, locale.Tag+" "+LikelyCountry(locale, header), header)
	}
}

func TestCountriesHaveTodaysNames(t *testing.T) {
	for code, name := range map[string]string{"MK": "North Macedonia", "SZ": "Eswatini", "TR": "Türkiye", "MO": "Macao SAR China"} {
		assert.Equal(t, name, english.country(code))
		assert.Contains(t, english.countries(), `"`+code+`">`+name+"<")
	}
	assert.Equal(t, "北马其顿", chinese.country("MK"))
	assert.Contains(t, chinese.countries(), `"MK">北马其顿<`)
}

func TestMoney(t *testing.T) {
	assert.Equal(t, "$0.05", english.Money(5))
	assert.Equal(t, "US$1,234,567.80", chinese.Money(123456780))
}

func TestOnlyTheDifferenceIsMarked(t *testing.T) {
	marked := func(values ...string) (cells []string) {
		for _, cell := range markDifferences(values) {
			if cell.middle != "" {
				cell.middle = "[" + cell.middle + "]"
			}
			cells = append(cells, cell.before+cell.middle+cell.after)
		}
		return cells
	}
	assert.Equal(t, "3号楼[501]室 3号楼[601]室", strings.Join(marked("3号楼501室", "3号楼601室"), " "))
	assert.Equal(t, []string{"4 High [St]", "4 High [Street]"}, marked("4 High St", "4 High Street"))
	assert.Equal(t, []string{"same", "same"}, marked("same", "same"))
}
