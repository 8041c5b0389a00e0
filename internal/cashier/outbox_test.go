package cashier_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/cashier"
	"oneorder/internal/clock"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
	"oneorder/models/payments"
)

// givenUp returns an order whose attempt an agent has called unpaid while the provider was down.
func givenUp(t *testing.T, s shop) shoptest.CardOrder {
	order := s.CardOrder("mug")
	s.Provider.OnCall.Set(shoptest.Down)
	s.Jump(models.PayWithin + payments.Patience)
	take(t, s, payments.SettleByHand("agent"))
	_ = s.Cashier.Work(t.Context()) // the provider is down
	require.Equal(t, []string{"cancelled"}, s.Statuses())
	s.Provider.OnCall.Clear()
	return order
}

func TestMoneyForAnAttemptThatAnAgentGaveUpIsRefundedWithoutItsNotice(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.Provider.Charge(givenUp(t, s).Session)
		s.SettleAfter(5 * time.Minute)
		assertRefundedOnce(t, s)
	})
}

func TestThePageOfAnAttemptThatAnAgentGaveUpIsStillClosed(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	givenUp(t, s)
	s.SettleAfter(5 * time.Minute)
	assert.Equal(t, "expired", s.Provider.Books().Sessions[0].Status)
	assert.Zero(t, s.Int("SELECT due_at FROM payments"), "nothing is left to do")
}

func TestARefundThatAnAgentSettlesDuringALookIsNotSent(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	s.PaidOrder("mug").Cancel()
	s.Jump(payments.Patience)
	s.Provider.OnNext(listRefunds, func(w http.ResponseWriter, r *http.Request, api http.Handler) {
		take(t, s, payments.SettleByHand("agent"))
		api.ServeHTTP(w, r)
	})
	s.Settle()
	assert.Equal(t, []string{"by-hand"}, s.Strings("SELECT state FROM refunds"))
	assert.Zero(t, s.Provider.Calls(createRefund))
}

func TestOneMissedLookDoesNotHideAFailedRefund(t *testing.T) {
	const day = 24 * time.Hour
	s := shoptest.Embedded().StartWithCards(t)
	s.PaidOrder("mug").Cancel()
	s.Settle()
	s.SettleAfter(10 * day)
	_, err := s.Provider.FailRefund(s.Provider.Books().Refunds[0].ID)
	require.NoError(t, err)
	s.Provider.OnNext(listRefunds, shoptest.Down)
	s.Jump(11 * day)
	require.Error(t, s.Cashier.Work(t.Context()))
	s.SettleAfter(day)
	assert.Equal(t, []string{"refund-failed"}, troubles(s))
}

func TestAnOrderThatNeedsNoProviderExpiresBehindOthersThatDo(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	for range 2 * cashier.Workers {
		s.CardOrder("mug")
	}
	s.Provider.OnCall.Set(shoptest.Down)
	s.CardOrder("lamp") // it gets no page
	s.Jump(models.PayWithin)
	require.Error(t, s.Cashier.Work(t.Context()))
	assert.Equal(t, 1, s.Int("SELECT count(*) FROM orders WHERE status = 'cancelled'"))
}

func TestRefundsOfAnEarlierAccountHoldUpNoOther(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	for range 2*cashier.Workers + 1 {
		s.PaidOrder("mug").Cancel()
	}
	ours := *s.Provider.Books().Sessions[2*cashier.Workers].PaymentIntent
	s.Provider.OnCall.Set(func(w http.ResponseWriter, r *http.Request, api http.Handler) {
		if r.Method == http.MethodGet && !strings.Contains(r.URL.RawQuery, ours) {
			shoptest.Refuse(http.StatusNotFound, "resource_missing")(w, r, api)
		} else {
			api.ServeHTTP(w, r)
		}
	})
	s.Settle()
	assert.Len(t, s.Provider.Books().Refunds, 1)
	s.SettleAfter(payments.Patience)
	assert.Len(t, troubles(s), 2*cashier.Workers)
}

// pauses is a clock that notes how long it is asked to sleep, and does not.
type pauses struct {
	clock.Clock
	asked []time.Duration
}

func (p *pauses) Sleep(_ context.Context, d time.Duration) { p.asked = append(p.asked, d) }

func TestAPressOfPayCallsABusyProviderLessAndLessOften(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	s.CardOrder("mug")
	var calls atomic.Int32
	s.Provider.OnCall.Set(func(w http.ResponseWriter, r *http.Request, api http.Handler) {
		if calls.Add(1) > 3 {
			api.ServeHTTP(w, r)
		} else {
			shoptest.Refuse(http.StatusTooManyRequests, "rate_limit")(w, r, api)
		}
	})
	till, slept := *s.Cashier, new(pauses)
	till.Clock = slept
	_, err := till.Pay(t.Context(), 1, payments.Page{})
	require.NoError(t, err)
	assert.Equal(t, []time.Duration{100 * time.Millisecond, 200 * time.Millisecond, 400 * time.Millisecond}, slept.asked)
}

func TestTheLoopStopsCallingAProviderThatIsDown(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	for range 3 * cashier.Workers {
		s.CardOrder("mug")
	}
	s.Provider.OnCall.Set(shoptest.Down)
	s.Jump(soon)
	require.Error(t, s.Cashier.Work(t.Context()))
	assert.LessOrEqual(t, s.Provider.Calls(readSession), 2*cashier.Workers)
}
