package input

import (
	"strings"
	"sync"
	"unicode"
)

// Bare returns s in lower case and ordinary width, without accents. Unlike Fold it keeps the gaps, so
// that the desk can tell the words apart. The match index holds its results, so a change here needs a
// migration that empties the index.
func Bare(s string) string {
	changes := func(r rune) bool { return !common(r) || r == '#' || r >= 'A' && r <= 'Z' }
	if !strings.ContainsFunc(s, changes) {
		return s
	}
	var bared strings.Builder
	bared.Grow(len(s))
	latin := bareLatin()
	for _, r := range s {
		switch {
		case !changes(r):
			bared.WriteRune(r)
		case int(r) < len(latin):
			bared.WriteString(latin[r])
		default:
			return bareAnyScript(s)
		}
	}
	return bared.String()
}

func bareAnyScript(s string) string { return lookAlikes.Replace(withoutAccents(plain(s))) }

// bareLatin holds the answer for each letter of Europe's Latin alphabets. The desk reads every order,
// and normalising one name takes longer than all its other work on it.
var bareLatin = sync.OnceValue(func() []string {
	table := make([]string, 0x250)
	for r := range table {
		table[r] = bareAnyScript(string(rune(r)))
	}
	return table
})

// SearchName returns the text in which a search finds a name. It has no gaps or punctuation, so it is
// one spelling for "O'Brien", "O Brien" and "Obrien".
func SearchName(name string) string {
	return strings.Map(func(r rune) rune {
		if partsWords(r) {
			return -1
		}
		return r
	}, Bare(name))
}

// SearchWords returns the texts to look for within the results of SearchName.
func SearchWords(typed string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(Bare(typed), "'", ""), partsWords)
}

func partsWords(r rune) bool {
	chinese := r > unicode.MaxASCII && common(r) // quicker to tell than by the Unicode tables
	return !chinese && !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}
