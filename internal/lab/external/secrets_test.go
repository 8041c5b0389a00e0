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

func TestMasking(t *testing.T) {
	s := new(secrets)
	s.addGiven(Pair{"Authorization", "Bearer opensesame"})
	s.addSeen("sid", "plainword")
	s.addSeen("step", "checkout")
	for text, want := range map[string]string{
		"bad token opensesame for plainword at checkout":  "bad token *** for *** at checkout",
		`{"access_token": "abc", "detail": "sold out"}`:   `{"access_token": "***", "detail": "sold out"}`,
		"postgres://shop:hunter2@localhost:5432/shop":     "postgres://***@localhost:5432/shop",
		"http://127.0.0.1:8080/?csrf=abc&page=2":          "http://127.0.0.1:8080/?csrf=***&page=2",
		"/orders/0f8fad5b-d9cb-469f-a165-70867728950e/ok": "/orders/***/ok",
		"one\n\x1b[2Jtwo": "one [2Jtwo",
	} {
		assert.Equal(t, want, s.mask(text))
	}
}

func TestAShortSecretIsMaskedWhereItStandsAlone(t *testing.T) {
	var s secrets
	s.addGiven(Pair{"X-Api-Key", "k3y"}, Pair{"Dnt", "1"})
	s.addSeen("sid", "9f2c")
	s.addSeen("visitor", "4821")
	for text, want := range map[string]string{
		"k3y k3y, 会话9f2c, /u_4821/thanks": "*** ***, 会话***, /u_***/thanks",
		"order 148210 at 127.0.0.1":       "order 148210 at 127.0.0.1",
	} {
		assert.Equal(t, want, s.mask(text))
	}
}
