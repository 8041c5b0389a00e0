package input

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// pastedObject is what some phones leave in pasted text, in place of a picture or a link.
const pastedObject = "\ufffc"

// Trim removes spaces and invisible marks from both ends, and makes every line break an LF.
func Trim(s string) string {
	if strings.Contains(s, "\r") {
		s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	}
	return strings.TrimFunc(s, func(r rune) bool {
		// Invisible characters above U+FFFF stay, because the emoji of some flags end with them.
		return unicode.IsSpace(r) || !common(r) && r <= 0xFFFF && unicode.Is(unicode.Cf, r)
	})
}

// Fold returns the form in which two spellings of a name or an address are equal. Case, width, the
// style of a dash or an apostrophe, and gaps (spaces, commas, dots) do not count. A gap between two
// digits does, for "1, 23" is not "12, 3". The database holds fingerprints made with Fold, so a
// change here needs a migration. A later Go folds differently only characters that Unicode has added since.
func Fold(s string) string {
	var folded strings.Builder
	folded.Grow(len(s))
	afterDigit, gap := false, false
	for _, r := range plain(s) {
		if isGap(r) {
			gap = true
			continue
		}
		digit := unicode.IsDigit(r)
		if gap && afterDigit && digit {
			folded.WriteByte(' ')
		}
		folded.WriteRune(r)
		afterDigit, gap = digit, false
	}
	return folded.String()
}

// plain returns s in lower case and ordinary width, with ASCII dashes and apostrophes and nothing invisible.
func plain(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return !common(r) }) {
		return strings.ToLower(s)
	}
	// NFKC is the Unicode normalisation that turns "Ａ" into "A". plainMark runs before it, because it splits
	// some marks in two, and after it, because it produces others.
	return strings.Map(plainMark, cases.Fold().String(norm.NFKC.String(strings.Map(plainMark, s))))
}

// common reports whether r is ASCII or an everyday Chinese character. Normalising leaves those as they
// are, so most text can skip it.
func common(r rune) bool { return r <= unicode.MaxASCII || r >= '一' && r <= '鿿' }

func plainMark(r rune) rune {
	switch {
	case common(r):
		return r
	case invisible(r):
		return -1
	case unicode.IsDigit(r):
		return asciiDigit(r)
	case r == '−' || r == 'ー' || unicode.Is(unicode.Pd, r):
		return '-'
	case strings.ContainsRune("‘’ʼ´′", r):
		return '\''
	}
	return r
}

func isGap(r rune) bool {
	if common(r) {
		return r <= ' ' || r == ',' || r == '.'
	}
	return unicode.IsSpace(r) || strings.ContainsRune("、。،·•‧∙⋅・", r)
}

func invisible(r rune) bool {
	return !common(r) &&
		unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func blank(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !isGap(r) && !invisible(r) })
}

// Readable reports whether s is UTF-8 with no control characters but tabs and line feeds.
// PostgreSQL refuses a NUL or a stray byte even as the argument of a query.
func Readable(s string) bool {
	return utf8.ValidString(s) &&
		!strings.ContainsFunc(s, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
}

func checkText(s string, limit int) Cause {
	switch {
	case !Readable(s):
		return Unreadable
	case len(s) > limit && utf8.RuneCountInString(s) > limit:
		return TooLong
	}
	return ""
}
