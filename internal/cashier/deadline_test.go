package cashier_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
	"oneorder/models/payments"
)

func TestAnUnpaidOrderExpiresAndItsStockReturnsOnce(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		stock := s.Stock("mug")
		order := s.CardOrder("mug")
		s.SettleAfter(models.PayWithin - time.Minute)
		assert.Contains(t, order.Get(order.Path()).Words(".payment"), "1 minute left")
		assert.Equal(t, stock-1, s.Stock("mug"))

		s.Jump(time.Minute)
		assert.Equal(t, "time-is-up", shoptest.StageOf(order.PressPay()))
		s.SettleAfter(0)
		assert.Equal(t, "not-charged", order.Stage())
		assert.Equal(t, "expired", s.Provider.Books().Sessions[0].Status)
		assert.Equal(t, []string{"expired"}, history(s))
		assert.Equal(t, stock, s.Stock("mug"))
		assert.Zero(t, s.Int("SELECT due_at FROM payments"), "nothing is left to do")
	})
}

func TestAPaymentInTheLastMomentKeepsItsOrder(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.CardOrder("mug")
		s.Provider.OnNext(createSession+"/"+order.Session+"/expire", func(w http.ResponseWriter, r *http.Request, api http.Handler) {
			s.Provider.Charge(order.Session)
			api.ServeHTTP(w, r)
		})
		s.SettleAfter(models.PayWithin)
		assert.Equal(t, []string{"placed"}, s.Statuses())
		assertKeeps(t, s, 1)
	})
}

func TestAnOrderWaitsPastItsDeadlineUntilTheProviderAnswers(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		paid, unpaid := s.CardOrder("mug"), s.CardOrder("lamp")
		s.Provider.Charge(paid.Session)
		s.Provider.OnCall.Set(shoptest.Down)
		for _, want := range [][]string{{}, {"unanswered", "unanswered"}} {
			s.Jump(models.PayWithin)
			require.Error(t, s.Cashier.Work(t.Context()))
			require.NoError(t, s.Cashier.Orders.Expire(t.Context(), 2))
			assert.Equal(t, []string{"placed", "placed"}, s.Statuses())
			assert.ElementsMatch(t, want, troubles(s))
		}
		s.Provider.OnCall.Clear()
		s.SettleAfter(5 * time.Minute)
		assert.Equal(t, "not-charged", unpaid.Stage())
		assertKeeps(t, s, 1)
	})
}

func TestAnAttemptWithoutAPageEndsAtTheDeadlineWithNoProvider(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.Provider.OnCall.Set(shoptest.Down)
		s.CardOrder("mug")
		s.Jump(payments.Patience)
		require.Error(t, s.Cashier.Work(t.Context()))
		assert.Equal(t, []string{"unanswered"}, troubles(s))

		s.SettleAfter(models.PayWithin)
		assert.Equal(t, []string{"cancelled"}, s.Statuses())
		assert.Empty(t, troubles(s))
	})
}

func TestCancellingClosesThePageFirstOfAll(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.CardOrder("mug")
		order.Cancel()
		s.Settle()
		assert.Equal(t, "expired", s.Provider.Books().Sessions[0].Status)
		assert.Equal(t, "not-charged", shoptest.StageOf(order.PressPay()))
	})
}

func TestAPageThatIsMadeWhileItsOrderIsCancelledIsNeverShown(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		gate, b := s.NewGate(), s.Browser()
		s.Provider.OnNext(createSession, shoptest.HoldReply(gate))
		checkout := b.Start(b.Fill("mug").With("payment", "card"))
		gate.Wait()
		require.NoError(t, s.Other.Cashier.Orders.Cancel(t.Context(), 1, "agent", "a reason"))
		gate.Open()
		assert.Equal(t, "not-charged", shoptest.StageOf(checkout()))
		assert.Equal(t, []string{""}, s.Strings("SELECT url FROM payment_attempts"))
	})
}

func TestWhatIsOpenIsTakenUpOftenAtFirstAndThenLessOften(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	s.Provider.OnCall.Set(shoptest.Down)
	s.CardOrder("mug")
	looks := func(steps int) int {
		before := s.Provider.Calls(createSession)
		for range steps {
			s.Jump(soon)
			_ = s.Cashier.Work(t.Context()) // the provider is down
		}
		return s.Provider.Calls(createSession) - before
	}
	assert.Equal(t, 20, looks(20))
	s.Jump(15 * time.Minute)
	assert.Equal(t, 5, looks(20))
}
