package views

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// The files keep each message's languages on one line, so that one cannot change without the other being seen.
//
//go:embed locales
var localeFiles embed.FS

// text is one message. Its arguments are fmt verbs. One is the English for a count of one.
type text struct{ En, One, Zh string }

var texts = sync.OnceValue(func() map[string]text {
	all := map[string]text{}
	names, _ := fs.Glob(localeFiles, "locales/*.toml") // the pattern is valid
	for _, name := range names {
		var sections map[string]map[string]text
		if _, err := toml.DecodeFS(localeFiles, name, &sections); err != nil {
			panic(name + ": " + err.Error())
		}
		for section, messages := range sections {
			for key, message := range messages {
				all[section+"."+key] = message
			}
		}
	}
	return all
})

// Locale is a language that the shop speaks.
type Locale struct {
	Tag       string
	chinese   bool
	printer   *message.Printer
	countries func() string
}

var (
	english = newLocale("en")
	chinese = newLocale("zh-CN")
)

func newLocale(name string) *Locale {
	tag := language.MustParse(name)
	return &Locale{name, name == "zh-CN", message.NewPrinter(tag), sync.OnceValue(func() string { return countryOptions(tag) })}
}

// LocaleFor takes an Accept-Language header, or one tag. Any Chinese gets Simplified Chinese.
func LocaleFor(accepted string) *Locale {
	for _, tag := range acceptedTags(accepted) {
		switch base, _ := tag.Base(); base.String() {
		case "zh":
			return chinese
		case "en":
			return english
		}
	}
	return english
}

// acceptedTags returns the header's languages, best first. It reads each entry alone, because the
// library refuses a whole header for one entry that it does not know.
func acceptedTags(header string) []language.Tag {
	const longest = 200 // bounds the work for one request
	if len(header) > longest {
		header = header[:max(0, strings.LastIndexByte(header[:longest], ','))]
	}
	var tags []language.Tag
	var weights []float32
	for entry := range strings.SplitSeq(header, ",") {
		tag, weight, err := language.ParseAcceptLanguage(entry)
		if err != nil || len(tag) == 0 || !namesALanguage(tag[0]) {
			continue
		}
		place := len(tags)
		for place > 0 && weights[place-1] < weight[0] {
			place--
		}
		tags, weights = slices.Insert(tags, place, tag[0]), slices.Insert(weights, place, weight[0])
	}
	return tags
}

// namesALanguage is false for "*", and for "und" and private tags, which the library takes for English.
func namesALanguage(tag language.Tag) bool {
	base, confidence := tag.Base()
	return confidence == language.Exact && base.String() != "mul"
}

// Language is the tag without its region.
func (l *Locale) Language() string { return l.Tag[:2] }

// Missing starts what T returns for a key that has no message. The tests look for it on every page.
const Missing = "⟦missing "

// T returns a message.
func (l *Locale) T(key string, args ...any) string {
	message, ok := texts()[key]
	format := message.En
	switch {
	case !ok:
		return Missing + key + "⟧"
	case l.chinese:
		format = message.Zh
	case message.One != "" && len(args) > 0 && args[0] == 1:
		format = message.One
	}
	if len(args) == 0 {
		return format
	}
	return l.printer.Sprintf(format, args...)
}

// HasText reports whether a key has a message.
func HasText(key string) bool { return texts()[key].En != "" }

// FirstText returns the first of the keys that has a message: a special case before the general one.
func FirstText(keys ...string) string {
	for _, key := range keys {
		if HasText(key) {
			return key
		}
	}
	return keys[len(keys)-1]
}
