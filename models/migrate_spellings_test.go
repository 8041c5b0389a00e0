package models_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/models"
)

func TestMigration5RenewsTheFingerprintsThatCanStillBeAskedAbout(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		const stale = 7
		s.crowd(0, 1100, buyer{})
		last := buyer{n: 2000}.draft()
		last.Lines = models.Lines{{SKU: "bowl", Quantity: 2}, {SKU: "mug", Quantity: 1}}
		last.Delivery = models.Delivery{Name: "José", Country: "US", Address: "Flat #2", Postcode: "94103-1234"}
		order := s.save(last).Receipt
		s.Exec("UPDATE orders SET fingerprint = ?", stale)
		s.Exec("UPDATE orders SET placed_at = placed_at - ? WHERE id <= 10", (models.LookAlikeWindow + time.Minute).Milliseconds())
		s.Exec("UPDATE orders SET placed_at = placed_at - ? WHERE id = 11", (models.LookAlikeWindow - time.Minute).Milliseconds())

		require.NoError(t, s.MigrateAgain(t.Context(), 5))

		assert.Equal(t, 10, s.Int("SELECT count(*) FROM orders WHERE fingerprint = ?", stale))
		last.Delivery = models.Delivery{Name: "Jose", Country: "US", Address: "Flat 2", Postcode: "94103"}
		last.RequestID, last.Ask = "another", true
		last.SetKeys(last.PhoneKey)
		assert.Equal(t, models.Decision{Outcome: models.Ask, Receipt: order}, s.save(last))
	})
}

func TestMigration5RespellsEmailAddressesButJoinsNoAccounts(t *testing.T) {
	eachStore(t, func(t *testing.T, s store) {
		for _, email := range []string{"a。b@qq。com", "li@qq。com", "li@qq.com", "wu@qq。com"} {
			s.Exec("INSERT INTO accounts (id, email, password_hash, staff) VALUES (?, ?, '', FALSE)", email, email)
		}
		require.NoError(t, s.MigrateAgain(t.Context(), 5))
		assert.ElementsMatch(t, []string{"a。b@qq。com is a.b@qq.com", "li@qq。com is li@qq。com", "li@qq.com is li@qq.com", "wu@qq。com is wu@qq.com"},
			s.Strings("SELECT id || ' is ' || email FROM accounts"))

		for _, email := range []string{"zhao@qq。com", "zhao@qq.com"} {
			_, err := s.SignUp(t.Context(), email, "password of "+email)
			require.NoError(t, err)
		}
		for _, email := range []string{"zhao@qq。com", "zhao@qq.com"} {
			account, err := s.Authenticate(t.Context(), email, "password of "+email)
			require.NoError(t, err)
			assert.Equal(t, email, account.Email)
		}
	})
}
