package handlers

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzThePageAfterASignInIsOneOfThisShop(f *testing.F) {
	for _, seed := range []string{"/", "/desk/orders?q=张三&lang=zh", "//example.com", `/\example.com`, "/a?b=%0d%0a#c", "/a\n", "https://example.com", "/?%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, next string) {
		page := returnPath(next)
		if page == "" {
			return
		}
		parsed, err := url.Parse(page)
		require.NoError(t, err)
		assert.Empty(t, parsed.Scheme+parsed.Host+parsed.Fragment)
		assert.True(t, strings.HasPrefix(next, parsed.Path))
		assert.NotRegexp(t, `^//|[\\\s]`, page)
		assert.False(t, parsed.Query().Has("lang"))
		assert.Equal(t, page, returnPath(page), "the link between signing in and signing up carries it on")
	})
}
