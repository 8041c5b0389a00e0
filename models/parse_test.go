package models

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func FuzzANumberNamesItsOrder(f *testing.F) {
	for _, seed := range []uint64{1, 2, 1e9, numberMask} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, n uint64) {
		id := OrderID(max(1, n&numberMask))
		misheard := strings.NewReplacer("0", "o", "1", "l", "-", " ").Replace(strings.ToLower(id.Number()))
		for _, typed := range []string{id.Number(), misheard} {
			parsed, _ := ParseNumber(typed)
			assert.Equal(t, id, parsed)
		}
		_, ok := ParseNumber(id.Number() + "0")
		assert.False(t, ok)
	})
}

func FuzzLines(f *testing.F) {
	for _, seed := range []string{"mug:2:1800|lamp:1:6800|mug:1:0", "a%7Cb:1:1", "", "|", "a:-1:1", "a:1", "%:1:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		lines, ok := ParseLines(text)
		if !ok {
			assert.Empty(t, lines)
			return
		}
		again, _ := ParseLines(lines.String())
		assert.Equal(t, lines, again)
		assert.Equal(t, lines.Units(), lines.Merged().Units())
		assert.NotRegexp(t, `[ ";,\\]`, lines.String(), "it must fit a cookie and a receipt")
	})
}

func FuzzTypingComesBackAsItWasStored(f *testing.F) {
	for _, seed := range []string{"", "放门口🙏", "a\x00\"\\\n", "\xff", "null", `{"Name":"A","KeptUntil":1}`, `{"Name":1}`} {
		f.Add(seed, int64(len(seed)))
	}
	f.Fuzz(func(t *testing.T, text string, until int64) {
		typed := func(text string) Typing {
			return Typing{Name: text, Note: text, City: text, Payment: text, KeptUntil: Time(until)}
		}
		stored, read := typed(text).stored(), Typing{Region: "of the row before"}
		assert.True(t, utf8.ValidString(stored) && !strings.Contains(stored, "\x00"), "PostgreSQL must take it as text")
		assert.NoError(t, read.Scan(stored))
		assert.Equal(t, typed(string([]rune(text))), read, "only bytes that are not UTF-8 change")
		_ = read.Scan(text) // a damaged row may be refused, but must not panic
	})
}
