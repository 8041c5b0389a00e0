package cashier_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

// These are the ways in which real shops have charged or refunded twice.

func TestALostReplyLeadsToOneSessionAndOneCharge(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.Provider.OnNext(createSession, shoptest.LoseReply)
		order := s.CardOrder("mug")
		require.Empty(t, order.Session)
		assert.Equal(t, "unpaid", order.Stage())

		session := shoptest.SessionOf(order.At(s.Other.URL).Post(order.Path() + "/pay"))
		assert.Equal(t, "paid", shoptest.StageOf(s.Provider.Press(order.Browser, session, "pay")))
		assert.Len(t, s.Provider.Books().Sessions, 1)
		assertKeeps(t, s, 1)
	})
}

func TestADeclinedCardCanBeTriedAgain(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.CardOrder("mug")
		assert.Contains(t, s.Provider.Press(order.Browser, order.Session, "decline").Words(".declined"), "declined")
		s.Provider.DeliverAll(s.Other)
		assert.Equal(t, "unpaid", order.Stage())

		again := order.PressPay()
		assert.Equal(t, order.Session, shoptest.SessionOf(again))
		assert.Empty(t, again.Words(".declined"))
		assert.Equal(t, "paid", shoptest.StageOf(s.Provider.Press(order.Browser, order.Session, "pay")))
		assertKeeps(t, s, 1)
	})
}

func TestAForgottenKeyDoublesNoCharge(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.Provider.OnNext(createSession, shoptest.LoseReply)
		order := s.CardOrder("mug")
		require.NoError(t, s.Provider.ForgetKeys())
		session := shoptest.SessionOf(order.PressPay())
		s.Provider.Charge(session)

		require.NoError(t, s.Provider.ForgetKeys())
		assert.Equal(t, "paid", shoptest.StageOf(order.At(s.Other.URL).Post(order.Path()+"/pay")))
		assert.Len(t, s.Provider.Books().Sessions, 2, "nobody was sent to the first")
		assertKeeps(t, s, 1)
	})
}

func TestAForgottenKeyDoublesNoRefund(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.PaidOrder("mug").Cancel()
		s.Provider.OnNext(createRefund, shoptest.LoseReply)
		require.Error(t, s.Cashier.Work(t.Context()))
		require.NoError(t, s.Provider.ForgetKeys())

		s.SettleAfter(25 * time.Hour)
		assert.Equal(t, 1, s.Provider.Calls(createRefund))
		assertRefundedOnce(t, s)
	})
}

func TestOneNoticeFiveTimesIsAppliedOnce(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.Provider.Charge(s.CardOrder("mug").Session)
		notice := s.Provider.Notices()[0]
		statuses := shoptest.Together(4, func(i int) int { return s.Provider.Deliver(instance(s, i), notice) })
		assert.Equal(t, []int{200, 200, 200, 200, 200}, append(statuses, s.Provider.Deliver(s.Shop, notice)))
		assert.Equal(t, []string{"paid"}, history(s))
		assertKeeps(t, s, 1)
	})
}

func TestAFailureNoticeAfterTheSuccessLeavesItPaid(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.CardOrder("mug")
		s.Provider.Press(order.Browser, order.Session, "decline")
		s.Provider.Charge(order.Session)
		notices := s.Provider.Notices()
		require.Len(t, notices, 2)
		assert.Equal(t, http.StatusOK, s.Provider.Deliver(s.Shop, notices[1]))
		assert.Equal(t, http.StatusOK, s.Provider.Deliver(s.Other, notices[0]))
		assert.Equal(t, "paid", order.Stage())
		assertKeeps(t, s, 1)
	})
}

func TestANoticeBeforeTheSessionIsStoredIsNotLost(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		gate, b := s.NewGate(), s.Browser()
		s.Provider.OnNext(createSession, shoptest.HoldReply(gate))
		checkout := b.Start(b.Fill("mug").With("payment", "card"))
		gate.Wait()
		s.Provider.Charge(s.Provider.Books().Sessions[0].ID)
		s.Provider.DeliverAll(s.Other)
		assert.Equal(t, []string{"paid"}, s.Payments())

		gate.Open()
		assert.Equal(t, "paid", shoptest.StageOf(checkout()), "the late reply says that the session is open")
		assertKeeps(t, s, 1)
	})
}

func TestTheReturnRacingTheNoticeMakesOneStep(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order, gate := s.CardOrder("mug"), s.NewGate()
		s.Provider.OnNext(readSession, shoptest.HoldReply(gate))
		back := order.At(s.Provider.URL).Start(shopper.Form{Action: "/pay/" + order.Session})
		gate.Wait() // the return has read the books, and has not written yet
		s.Provider.DeliverAll(s.Other)
		gate.Open()
		assert.Equal(t, "paid", shoptest.StageOf(back()))
		assert.Equal(t, []string{"paid"}, history(s))
	})
}

func TestAnAnswerFromBeforeThePaymentDoesNotAskTheShopperToPayAgain(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.Provider.OnCall.Set(shoptest.Down)
		order, gate := s.CardOrder("mug"), s.NewGate()
		s.Provider.OnNext(createSession, shoptest.HoldReply(gate))
		s.Jump(soon)
		looked := make(chan error)
		go func() { looked <- s.Other.Cashier.Work(t.Context()) }()
		gate.Wait() // the reply says that the new page is open, and is slow to reach the other instance
		order.Session = shoptest.SessionOf(order.PressPay())

		s.Provider.OnCall.Set(shoptest.Down)
		assert.Equal(t, "confirming", shoptest.StageOf(s.Provider.Press(order.Browser, order.Session, "pay")))
		gate.Open()
		require.NoError(t, <-looked)
		assert.Equal(t, "confirming", order.Stage())

		s.Provider.OnCall.Clear()
		s.SettleAfter(soon)
		assert.Equal(t, "paid", order.Stage())
	})
}

func TestAReturnThatOnlyClaimsAPaymentLeavesTheOrderPayable(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.CardOrder("mug")
		s.Provider.OnCall.Set(shoptest.Down)
		back := order.Path() + "/return/" + s.Strings("SELECT id FROM payment_attempts")[0] + "?paid=1"
		assert.Equal(t, "confirming", shoptest.StageOf(order.Get(back)))

		s.Provider.OnCall.Clear()
		s.SettleAfter(soon)
		assert.Equal(t, "unpaid", order.Stage())
		assert.Equal(t, order.Session, shoptest.SessionOf(order.PressPay()))
	})
}

func TestMoneyForACancelledOrderIsRefundedAndTheShopperTold(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.CardOrder("mug")
		assert.Equal(t, "closing", shoptest.StageOf(order.Cancel()))
		back := s.Provider.Press(order.Browser, order.Session, "pay")
		assert.Equal(t, "refunding", shoptest.StageOf(back))
		assert.NotContains(t, back.Words("main"), "Thank you")

		s.SettleAfter(0)
		assert.Equal(t, "refunded", order.Stage())
		assertRefundedOnce(t, s)
	})
}

func TestMoneyForAnExpiredOrderIsRefunded(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.CardOrder("mug")
		s.SettleAfter(models.PayWithin)
		assert.Contains(t, s.Provider.Press(order.Browser, order.Session, "pay").Words("main"), "cannot be paid")

		forceCharge(t, s, order.Session, price(s))
		s.Provider.DeliverAll(s.Other)
		s.SettleAfter(0)
		assert.Contains(t, order.Get(order.Path()).Words("main"), "because it was not paid in time")
		assert.Equal(t, "refunded", order.Stage())
		assertRefundedOnce(t, s)
	})
}

// twoAttempts returns an order whose first session has expired at the provider, and that session.
func twoAttempts(t *testing.T, s shop) (order shoptest.CardOrder, first string) {
	order = s.CardOrder("mug")
	first = order.Session
	_, err := s.Cashier.Provider.ExpireSession(t.Context(), first)
	require.NoError(t, err)
	order.Session = shoptest.SessionOf(order.PressPay())
	require.NotContains(t, []string{"", first}, order.Session)
	return order, first
}

func TestOfTwoAttemptsThatBothSucceedOneIsRefunded(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order, first := twoAttempts(t, s)
		s.Provider.Notices()
		s.Provider.Charge(order.Session)
		forceCharge(t, s, first, price(s))
		notices := s.Provider.Notices()
		shoptest.Together(2, func(i int) int { return s.Provider.Deliver(instance(s, i), notices[i]) })
		assert.Contains(t, order.Get(order.Path()).Words(".payment"), "was charged, and we are refunding that")

		s.SettleAfter(0)
		assert.Equal(t, []string{"paid", "paid", "refunded"}, history(s))
		assert.Len(t, s.Provider.Books().Refunds, 1)
		assert.Contains(t, order.Get(order.Path()).Words(".payment"), "was charged, and we have refunded that")
		assertKeeps(t, s, 1)
	})
}

func TestANoticeTouchesOnlyItsOwnAttempt(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order, _ := twoAttempts(t, s)
		expired := s.Provider.Notices()[0]
		s.Provider.Deliver(s.Other, expired)
		assert.Equal(t, []string{"ended", "open"}, attempts(s))
		s.Provider.Press(order.Browser, order.Session, "pay")
		s.Provider.Deliver(s.Other, expired)
		assert.Equal(t, []string{"ended", "paid"}, attempts(s))
		assertKeeps(t, s, 1)
	})
}

func TestARefundWhoseReplyIsLostIsMadeOnce(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.PaidOrder("mug")
		order.Cancel()
		s.Provider.OnNext(createRefund, shoptest.LoseReply)
		require.Error(t, s.Cashier.Work(t.Context()))
		assert.Equal(t, "refunding", order.Stage())
		s.SettleAfter(soon)
		assertRefundedOnce(t, s)
	})
}

func TestARefundWhoseNoticeBeatsItsReplyIsBookedOnce(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.PaidOrder("mug").Cancel()
		gate, done := s.NewGate(), make(chan error)
		s.Provider.OnNext(createRefund, shoptest.HoldReply(gate))
		go func() { done <- s.Cashier.Work(t.Context()) }()
		gate.Wait()
		s.Provider.DeliverAll(s.Other)
		assert.Equal(t, []string{"refunded"}, s.Payments())
		gate.Open()
		require.NoError(t, <-done)
		assertRefundedOnce(t, s)
	})
}

func TestAPendingRefundEndsWithoutItsNotice(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		order := s.PaidOrder("mug")
		order.Cancel()
		s.Provider.OnNext(createRefund, shoptest.RewriteReply(`"succeeded"`, `"pending"`))
		s.Settle()
		assert.Equal(t, "refunding", order.Stage())
		s.SettleAfter(soon)
		assertRefundedOnce(t, s)
	})
}

func TestManyPressesOfPayReachOnePage(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.Provider.OnCall.Set(shoptest.Refuse(http.StatusBadRequest, "no"))
		order := s.CardOrder("mug") // it has no open attempt
		s.Provider.OnCall.Clear()
		sessions := shoptest.Together(12, func(i int) string {
			return shoptest.SessionOf(order.At(instance(s, i).URL).Post(order.Path() + "/pay"))
		})
		require.Len(t, s.Provider.Books().Sessions, 1)
		for _, session := range sessions {
			assert.Equal(t, s.Provider.Books().Sessions[0].ID, session)
		}
	})
}

func TestAPaymentIsFoundWithoutItsNotice(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.Provider.Charge(s.CardOrder("mug").Session)
		s.SettleAfter(soon)
		assertKeeps(t, s, 1)
		s.SettleAfter(time.Hour)
		assert.Equal(t, []string{"placed"}, s.Statuses(), "a paid order never expires")
	})
}

func TestAFailureBetweenTheChargeAndTheCommitLosesNothing(t *testing.T) {
	each(t, func(t *testing.T, s shop) {
		s.Provider.Charge(s.CardOrder("mug").Session)
		s.Exec("ALTER TABLE order_events RENAME TO away") // the commit's last statement fails
		assert.Equal(t, http.StatusServiceUnavailable, s.Provider.Deliver(s.Shop, s.Provider.Notices()[0]))
		s.Exec("ALTER TABLE away RENAME TO order_events")
		assert.Equal(t, []string{"open"}, attempts(s))

		s.Jump(models.PayWithin)
		s.Other.Settle()
		assert.Equal(t, []string{"placed"}, s.Statuses())
		assertKeeps(t, s, 1)
	})
}
