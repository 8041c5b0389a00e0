package cashier_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
)

func TestMain(m *testing.M) { shoptest.Main(m) }

type shop = shoptest.CardShop

var each = shoptest.EachWithCards

const (
	createSession = "POST /v1/checkout/sessions"
	readSession   = "GET /v1/checkout/sessions/"
	createRefund  = "POST /v1/refunds"
	listRefunds   = "GET /v1/refunds"

	soon = 15 * time.Second // whatever is open is looked at within this time
)

func instance(s shop, i int) *shoptest.Shop { return []*shoptest.Shop{s.Shop, s.Other}[i%2] }

func price(s shop) int64 { return int64(s.Int("SELECT price_cents FROM products WHERE sku = 'mug'")) }

func history(s shop) []string { return s.Strings("SELECT action FROM order_events ORDER BY id") }

func attempts(s shop) []string {
	return s.Strings("SELECT state FROM payment_attempts ORDER BY order_id, position")
}

func troubles(s shop) []string { return s.Strings("SELECT trouble FROM payments WHERE trouble <> ''") }

func forceCharge(t *testing.T, s shop, session string, cents int64) {
	_, err := s.Provider.ForceCharge(session, cents)
	require.NoError(t, err)
}

// assertKeeps checks that both sets of books say that so many mugs are paid for, and no more.
func assertKeeps(t *testing.T, s shop, mugs int) {
	t.Helper()
	assert.Equal(t, int64(mugs)*price(s), s.Provider.Kept(), "at the provider")
	assert.Equal(t, mugs, s.Int("SELECT count(*) FROM orders WHERE payment = 'paid'"))
	assert.EqualValues(t, s.Provider.Kept(), s.Int(`SELECT (SELECT coalesce(sum(charged_cents), 0) FROM payment_attempts) -
		(SELECT coalesce(sum(cents), 0) FROM refunds WHERE state = 'succeeded')`), "in the shop's books")
	assert.Empty(t, troubles(s))
}

func assertRefundedOnce(t *testing.T, s shop) {
	t.Helper()
	assertKeeps(t, s, 0)
	assert.Equal(t, []string{"refunded"}, s.Payments())
	require.Len(t, s.Provider.Books().Refunds, 1)
	assert.Equal(t, []string{s.Provider.Books().Refunds[0].ID}, s.Strings("SELECT provider_id FROM refunds"))
	assert.Equal(t, 1, s.Int("SELECT count(*) FROM order_events WHERE action = 'refunded'"))
}
