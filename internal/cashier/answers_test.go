package cashier_test

import (
	"bytes"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/cashier"
	"oneorder/internal/stripe"
	"oneorder/internal/stripe/testprovider"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
	"oneorder/models/payments"
)

func TestOnlyADefiniteAnswerEndsAnAttempt(t *testing.T) {
	for name, c := range map[string]struct {
		answer func(http.ResponseWriter, *http.Request, http.Handler)
		want   []string
	}{
		"409":          {shoptest.Refuse(http.StatusConflict, "idempotency_key_in_use"), []string{"open"}},
		"429":          {shoptest.Refuse(http.StatusTooManyRequests, "rate_limit"), []string{"open"}},
		"401":          {shoptest.Refuse(http.StatusUnauthorized, ""), []string{"open"}},
		"a first 500":  {shoptest.Refuse(http.StatusInternalServerError, ""), []string{"open"}},
		"a script URL": {shoptest.RewriteReply(`"url":"http`, `"url":"javascript`), []string{"open"}},
		"a stored 500": {shoptest.ReplayFailure, []string{"ended", "open"}},
		"400":          {shoptest.Refuse(http.StatusBadRequest, "no"), []string{"ended", "open"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := shoptest.Embedded().StartWithCards(t)
			s.Provider.OnNext(createSession, c.answer)
			page := s.CardOrder("mug").PressPay()
			assert.Equal(t, c.want, attempts(s))
			require.Len(t, s.Provider.Books().Sessions, 1)
			assert.Equal(t, s.Provider.Books().Sessions[0].ID, shoptest.SessionOf(page))
			assert.NotContains(t, s.Log(), shoptest.StripeKey)
		})
	}
}

func TestARefundGetsANewKeyOnlyWhenTheOldOneReplaysAFailure(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.PaidOrder("mug").Cancel()
		key := func() string { return s.Strings("SELECT id FROM refunds")[0] }
		first := key()
		s.Provider.OnNext(createRefund, shoptest.Refuse(http.StatusInternalServerError, ""))
		require.Error(t, s.Cashier.Work(t.Context()))
		assert.Equal(t, first, key())

		s.Provider.OnNext(createRefund, func(w http.ResponseWriter, r *http.Request, api http.Handler) {
			assert.Equal(t, first, r.Header.Get("Idempotency-Key"))
			shoptest.ReplayFailure(w, r, api)
		})
		s.SettleAfter(soon)
		assert.NotEqual(t, first, key())
		s.SettleAfter(soon)
		assertRefundedOnce(t, s)
	})
}

func refundByHand(t *testing.T, s shop, cents int64) {
	_, err := s.Provider.RefundByHand(*s.Provider.Books().Sessions[0].PaymentIntent, cents)
	require.NoError(t, err)
}

func TestAlreadyRefundedMeansRefunded(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.PaidOrder("mug").Cancel()
		s.Provider.OnNext(createRefund, func(w http.ResponseWriter, r *http.Request, api http.Handler) {
			refundByHand(t, s, price(s))
			api.ServeHTTP(w, r)
		})
		s.Settle()
		assertRefundedOnce(t, s)
	})
}

func TestAfterAPartRefundByHandTheOrderIsStillPaidAndTheRestCanFollow(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.PaidOrder("mug")
		refundByHand(t, s, 300)
		s.Provider.DeliverAll(s.Other)
		assert.Equal(t, "paid", order.Stage())
		assert.Contains(t, order.Get(order.Path()+"/cancel").Words("main"), "We refund $15.00")
		order.Cancel()
		s.Settle()
		assert.Equal(t, []string{"300", "1500"}, s.Strings("SELECT cents FROM refunds ORDER BY position"))
		assertKeeps(t, s, 0)
	})
}

func take(t *testing.T, s shop, step payments.Step) {
	books, err := s.Cashier.Payments.Books(t.Context(), 1)
	require.NoError(t, err)
	_, err = s.Cashier.Payments.Take(books, step)
	require.NoError(t, err)
}

func TestARefundThatFailsLaterIsFoundWithoutANoticeAndWaitsForAPerson(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.PaidOrder("mug")
		order.Cancel()
		s.Settle()
		s.SettleAfter(72 * time.Hour)
		_, err := s.Provider.FailRefund(s.Provider.Books().Refunds[0].ID)
		require.NoError(t, err)
		s.SettleAfter(73 * time.Hour)
		s.SettleAfter(time.Hour)
		assert.Equal(t, "refund-failed", order.Stage())
		assert.Equal(t, []string{"refund-failed"}, troubles(s))
		assert.Len(t, s.Provider.Books().Refunds, 1)

		take(t, s, payments.RetryRefund("agent"))
		take(t, s, payments.RetryRefund("agent"))
		s.Settle()
		assert.Len(t, s.Provider.Books().Refunds, 2)
		assertKeeps(t, s, 0)
		s.SettleAfter(31 * 24 * time.Hour)
		assert.Zero(t, s.Int("SELECT due_at FROM payments"))
	})
}

func TestARefusedRefundWaitsForAPerson(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.PaidOrder("mug")
		order.Cancel()
		s.Provider.OnNext(createRefund, shoptest.Refuse(http.StatusBadRequest, "charge_disputed"))
		s.Settle()
		s.SettleAfter(time.Hour)
		assert.Equal(t, []string{"refund-failed"}, troubles(s))

		take(t, s, payments.SettleByHand("agent"))
		s.SettleAfter(time.Hour)
		assert.Equal(t, "refunded", order.Stage())
		assert.Equal(t, 1, s.Provider.Calls(createRefund))
	})
}

func TestAnotherAmountPaysForNothing(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.CardOrder("mug")
		forceCharge(t, s, order.Session, 50)
		s.SettleAfter(time.Hour)
		s.Check()
		assert.Equal(t, "differs", shoptest.StageOf(order.PressPay()))
		assert.Equal(t, []string{"amount-differs"}, troubles(s))
		assert.ErrorIs(t, s.Cashier.Ship(t.Context(), 1, models.Agent{Actor: "agent"}), models.ErrUnpaid)

		order.Cancel()
		s.Settle()
		assertRefundedOnce(t, s)
	})
}

func TestAnotherCurrencyPaysForNothing(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	s.Provider.Charge(s.CardOrder("mug").Session)
	s.Provider.OnCall.Set(shoptest.RewriteReply(`"usd"`, `"jpy"`))
	s.SettleAfter(soon)
	assert.Equal(t, []string{"unpaid"}, s.Payments())
	assert.Equal(t, []string{"amount-differs"}, troubles(s))
}

func TestASecondSessionOfOneAttemptIsRefundedIfItIsPaid(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.Provider.OnNext(createSession, shoptest.LoseReply)
		order := s.CardOrder("mug")
		require.NoError(t, s.Provider.ForgetKeys())
		order.PressPay()
		for _, session := range s.Provider.Books().Sessions {
			s.Provider.Charge(session.ID)
		}
		for _, notice := range s.Provider.Notices() {
			s.Provider.Deliver(s.Shop, notice)
			s.Provider.Deliver(s.Other, notice)
		}
		s.Settle()
		assert.Equal(t, []string{"paid", "paid"}, attempts(s))
		assertKeeps(t, s, 1)
	})
}

func TestANoticeIsOnlyAHint(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	open, paid := s.CardOrder("mug"), s.CardOrder("lamp")
	s.Provider.Charge(paid.Session)
	notice := s.Provider.Notices()[0]

	unsigned, err := http.Post(s.URL+"/webhooks/stripe", "application/json", bytes.NewReader(notice.Body))
	require.NoError(t, err)
	defer unsigned.Body.Close()
	assert.Equal(t, http.StatusBadRequest, unsigned.StatusCode)

	for _, body := range [][]byte{
		bytes.ReplaceAll(notice.Body, []byte(paid.Session), []byte(open.Session)),
		bytes.ReplaceAll(notice.Body, []byte(paid.Session), []byte("cs_of_another_account")),
		[]byte(`{"type": "customer.created", "data": {"object": {"id": 1}}}`),
	} {
		lie := notice
		lie.Body = body
		assert.Equal(t, http.StatusOK, s.Provider.Deliver(s.Shop, lie))
	}
	assert.Equal(t, "unpaid", shoptest.StageOf(open.Get(s.Provider.Books().Sessions[0].SuccessURL[len(s.URL):])))
	assert.Equal(t, []string{"unpaid", "unpaid"}, s.Payments())

	notice.Body = bytes.ReplaceAll(notice.Body, []byte(`"api_version":"2`), []byte(`"api_version":"old-2`))
	assert.Equal(t, http.StatusOK, s.Provider.Deliver(s.Shop, notice))
	assert.Equal(t, []string{"unpaid", "paid"}, s.Payments())
}

func TestAnUnknownSessionIsListedAndNeverRefunded(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		s := backend.StartWithCards(t)
		restored := shop{Shop: backend.Start(t, s.Provider.WithCards), Provider: s.Provider}
		assert.Equal(t, restored.CardOrder("mug").Number, s.PaidOrder("mug").Number, "every shop gives out the same numbers")
		s.Provider.Charge(s.CardOrder("lamp").Session)
		notice := s.Provider.Notices()[0]
		for range 2 {
			assert.Equal(t, http.StatusOK, s.Provider.Deliver(restored.Shop, notice))
		}
		restored.Shop.Jump(time.Hour)
		restored.Settle()
		assert.Equal(t, []string{notice.SessionID}, restored.Strings("SELECT session_id FROM stray_charges"))
		assert.Empty(t, s.Provider.Books().Refunds)
	})
}

func TestOnlyAnOrderThatIsStillPaidShips(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.PaidOrder("mug")
		s.PaidOrder("lamp")
		s.CardOrder("clock")
		s.Check()
		refundByHand(t, s, price(s)) // a restored database would not know of this either
		assert.ErrorIs(t, s.Cashier.Ship(t.Context(), 1, models.Agent{Actor: "agent"}), models.ErrUnpaid)
		assert.Equal(t, []string{"refunded-outside"}, troubles(s))
		assert.NoError(t, s.Cashier.Ship(t.Context(), 2, models.Agent{Actor: "agent"}))
		assert.ErrorIs(t, s.Cashier.Orders.Ship(t.Context(), 3, models.Agent{Actor: "agent"}), models.ErrUnpaid)
		assert.Equal(t, []string{"placed", "shipped", "placed"}, s.Statuses())
	})
}

func TestUnderAnotherModeOrNoProviderPaymentsAreLeftAlone(t *testing.T) {
	for name, change := range map[string]func(*app.Settings){
		"live": func(s *app.Settings) { s.Cards.Stripe.Key = "sk_live_ofTheTests" },
		"none": func(s *app.Settings) { s.Cards = app.Cards{} },
	} {
		t.Run(name, func(t *testing.T) {
			s := shoptest.Embedded().StartWithCards(t)
			paid := s.PaidOrder("mug")
			s.PaidOrder("lamp").Cancel()
			s.CardOrder("clock")
			s.Check()
			change(&s.Settings)
			later, calls := s.Twin(), s.Provider.Calls("")

			later.Jump(time.Hour)
			later.Settle()
			assert.ErrorIs(t, later.Cashier.Ship(t.Context(), 1, models.Agent{Actor: "agent"}), cashier.ErrOtherProvider)
			assert.Equal(t, calls, s.Provider.Calls(""))
			assert.Equal(t, []string{"paid", "refunding", "unpaid"}, s.Payments())
			assert.Equal(t, []string{"unanswered", "unanswered"}, troubles(s))
			assert.Contains(t, paid.At(later.URL).Get(paid.Path()).Words(".payment"), "Test money")
		})
	}
}

func TestUnderAnotherAccountPaymentsAreLeftAlone(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	s.PaidOrder("mug")
	s.CardOrder("lamp")
	s.Check()
	s.Provider.OnCall.Set(shoptest.Refuse(http.StatusNotFound, "resource_missing"))
	s.SettleAfter(time.Hour)
	assert.ErrorIs(t, s.Cashier.Ship(t.Context(), 1, models.Agent{Actor: "agent"}), cashier.ErrOtherProvider)
	assert.Equal(t, []string{"placed", "placed"}, s.Statuses())
	assert.Equal(t, []string{"unanswered"}, troubles(s))
}

func TestAPersonWaitsForTheProviderForFiveSecondsAtMost(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	s.CardOrder("mug")
	var deadline time.Time
	till := *s.Cashier
	till.Provider = stripe.New(stripe.Options{Key: shoptest.StripeKey, URL: s.Provider.URL, Transport: testprovider.InProcess{
		Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { deadline, _ = r.Context().Deadline() }),
	}})
	_, err := till.Pay(t.Context(), 1, payments.Page{})
	require.ErrorIs(t, err, stripe.ErrNoAnswer)
	assert.WithinRange(t, deadline, time.Now().Add(-time.Minute), time.Now().Add(5*time.Second))
}
