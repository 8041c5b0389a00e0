package handlers

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/input"
)

func FuzzAKeyIsTheSameQuotedOrBare(f *testing.F) {
	for _, seed := range []string{"8e03978e-40d5", `a"b\c`, `"`, "", "键", strings.Repeat("k", 256)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, header string) {
		key, ok := idempotencyKey([]string{header})
		if !ok || strings.Contains(key, "\n") { // no header can carry a line break
			return
		}
		assert.True(t, input.Readable(key))
		quoted, _ := idempotencyKey([]string{`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(key) + `"`})
		assert.Equal(t, key, quoted)
		_, ok = idempotencyKey([]string{header, header + "x"})
		assert.False(t, ok)
	})
}
