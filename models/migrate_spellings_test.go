package models_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/storetest"
	"oneorder/models"
)

func TestMigration5RenewsTheFingerprintsThatCanStillBeAskedAbout(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		const stale = 7
		s.Crowd(0, 1100, buyer{})
		last := buyer{N: 2000}.Draft()
		last.Lines = models.Lines{{SKU: "bowl", Quantity: 2}, {SKU: "mug", Quantity: 1}}
		last.Delivery = models.Delivery{Name: "José", Country: "US", Address: "Flat #2", Postcode: "94103-1234"}
		order := s.Decide(last).Receipt
		s.Exec("UPDATE orders SET fingerprint = ?", stale)
		s.Exec("UPDATE orders SET placed_at = placed_at - ? WHERE id <= 10", (models.LookAlikeWindow + time.Minute).Milliseconds())
		s.Exec("UPDATE orders SET placed_at = placed_at - ? WHERE id = 11", (models.LookAlikeWindow - time.Minute).Milliseconds())

		require.NoError(t, s.Respell(t.Context(), s.Pool()))

		assert.Equal(t, 10, s.Int("SELECT count(*) FROM orders WHERE fingerprint = ?", stale))
		last.Delivery = models.Delivery{Name: "Jose", Country: "US", Address: "Flat 2", Postcode: "94103"}
		last.RequestID, last.Ask = "another", true
		last.SetKeys(last.PhoneKey)
		assert.Equal(t, models.Decision{Outcome: models.Ask, Receipt: order}, s.Decide(last))
	})
}

func TestMigration5RespellsEmailAddressesButJoinsNoAccounts(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		for _, email := range []string{"a。b@qq。com", "li@qq。com", "li@qq.com", "wu@qq。com"} {
			s.Exec("INSERT INTO accounts (id, email, password_hash, staff) VALUES (?, ?, '', FALSE)", email, email)
		}
		require.NoError(t, s.Respell(t.Context(), s.Pool()))
		assert.ElementsMatch(t, []string{"a。b@qq。com is a.b@qq.com", "li@qq。com is li@qq。com", "li@qq.com is li@qq.com", "wu@qq。com is wu@qq.com"},
			s.Strings("SELECT id || ' is ' || email FROM accounts"))

		for _, email := range []string{"zhao@qq。com", "zhao@qq.com"} {
			_, err := s.Accounts.SignUp(t.Context(), email, "password of "+email)
			require.NoError(t, err)
		}
		for _, email := range []string{"zhao@qq。com", "zhao@qq.com"} {
			account, err := s.Accounts.Authenticate(t.Context(), email, "password of "+email)
			require.NoError(t, err)
			assert.Equal(t, email, account.Email)
		}
	})
}
