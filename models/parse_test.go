package models

import (
	"strings"
	"testing"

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
