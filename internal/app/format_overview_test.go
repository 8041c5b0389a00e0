package app_test

import (
	"database/sql"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
	"oneorder/models/db"
)

func TestTheCountsOfFormat3StillShowAndAreLabelled(t *testing.T) {
	shop := shoptest.Start(t, func(s *app.Settings) {
		old, err := sql.Open(db.SQLiteDriver, copyFormat3(t, s.Database.Dir))
		require.NoError(t, err)
		_, err = old.Exec(`INSERT INTO tallies VALUES (20820, 'stopped-receipt', 10, 68000), (20820, 'asked', 3, 0), (20820, 'kept-first', 1, 1800)`)
		require.NoError(t, err)
		require.NoError(t, old.Close())
	})
	shop.Jump(time.Until(models.Time(shop.Int("SELECT max(at) FROM order_events")).UTC()))

	page := shop.Staff("agent@example.com").Get("/desk")
	for _, figure := range []string{"Orders516", "Value of orders avoided$68.00", "Repeats stopped1", "This desk1", "Questions asked0", "516 orders, 1 repeats"} {
		assert.Contains(t, page.Words(".overview"), figure)
	}
	assert.Regexp(t, `counted every retry.*repeats: 10; questions: 3; value: \$698.00`, page.Words(".earlier"))
}
