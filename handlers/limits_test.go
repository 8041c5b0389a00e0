package handlers_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/testkit/shoptest"
)

func TestParallelSignInsAreRefusedOnlyAfterTenWrongPasswords(t *testing.T) {
	shop := shoptest.Start(t)
	enter(shop.Browser(), "/signup")
	api := newApp(t, shop)
	statuses := func(password string) map[int]int {
		count := map[int]int{}
		for _, status := range shoptest.Together(14, func(int) int {
			return api.post("/tokens", "", `{"email":"shopper@example.com","password":"`+password+`"}`).Status
		}) {
			count[status]++
		}
		return count
	}
	assert.Equal(t, map[int]int{http.StatusCreated: 14}, statuses("correct horse"))
	assert.Equal(t, map[int]int{http.StatusUnauthorized: 10, http.StatusTooManyRequests: 4}, statuses("a wrong one"))
}

func TestAForwardedAddressIsTheSameClientWithAnyPort(t *testing.T) {
	b := shoptest.Start(t, behind("127.0.0.1/32", 0.001)).Browser()
	for _, spellings := range [][]string{
		{"203.0.113.1:5678", "203.0.113.1:9", "203.0.113.1", "198.51.100.9:1, 203.0.113.1:2, 127.0.0.1:3"},
		{"203.0.113.2:5678", "[::ffff:203.0.113.2]:1"},
		{"[2001:db8::1]:5678", "[2001:db8::1]", "2001:db8::2"},
		{"[::1]:5678", "::1"},
	} {
		assert.Equal(t, http.StatusOK, b.Tab("X-Forwarded-For", spellings[0]).Get("/").Status, spellings[0])
		for _, again := range spellings[1:] {
			assert.Equal(t, http.StatusTooManyRequests, b.Tab("X-Forwarded-For", again).Get("/").Status, again)
		}
	}
}
