package similar

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is what a token is made of.
type class uint8

const (
	gap     class = iota // spaces and punctuation, which make no token
	letters              // of a script that puts spaces between words
	digits
	dense // Chinese, Japanese or Korean, where one character is a syllable or a word
)

func classOf(r rune) class {
	switch {
	case r >= 'a' && r <= 'z':
		return letters
	case r >= '0' && r <= '9':
		return digits
	case r < utf8.RuneSelf:
		return gap
	case r >= '一' && r <= '鿿', unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return dense
	case unicode.IsLetter(r), unicode.IsMark(r):
		return letters
	}
	return gap
}

func classOfWord(word string) class {
	first, _ := utf8.DecodeRuneInString(word)
	return classOf(first)
}

// token is a run of characters of one class.
type token struct {
	text    string
	class   class
	glued   bool // nothing stands between it and the token before, like the "b" of "12b"
	newPart bool // a comma or a line break comes before it
}

// maxTokens bounds the cost of a comparison, and lets a wordSet hold any text's words. The rest is ignored.
const maxTokens = 48

// appendTokens splits a result of input.Bare.
func appendTokens(tokens []token, text string) []token {
	var current token
	start := 0
	for i, r := range text {
		c := classOf(r)
		if c != current.class {
			if current.class != gap {
				current.text = text[start:i]
				tokens = append(tokens, current)
				current = token{glued: c != gap}
			}
			if len(tokens) == maxTokens {
				return tokens
			}
			current.class, start = c, i
		}
		if r == ',' || r == '\n' {
			current.newPart = true
		}
	}
	if current.class != gap {
		current.text = text[start:]
		tokens = append(tokens, current)
	}
	return tokens
}

func isOneLetter(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	return size == len(word) && classOf(first) == letters
}

func withoutLeadingZeros(number string) string {
	return cmp.Or(strings.TrimLeft(number, "0"), "0")
}
