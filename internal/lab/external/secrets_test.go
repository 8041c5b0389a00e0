package external

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestACookieOfSmallLettersIsMaskedUnlessItCouldBeAWord(t *testing.T) {
	var s secrets
	s.addSeen("visitor", "qzkfhwpmxbvtrdlc")
	s.addSeen("step", "checkout")
	assert.Equal(t, "/checkout for ***", s.mask("/checkout for qzkfhwpmxbvtrdlc"))
}
