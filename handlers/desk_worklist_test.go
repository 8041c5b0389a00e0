package handlers_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
	"oneorder/models/payments"
)

const worklist, worklistTab = "/desk/payments", ".tabs [href='/desk/payments']"

func failRefund(s shoptest.CardShop) {
	s.Provider.OnNext(refundCall, shoptest.Refuse(http.StatusBadRequest, "charge_disputed"))
	s.Settle()
}

func listStray(t *testing.T, s shoptest.CardShop, session string) {
	paid := payments.Session{ID: session, Charge: payments.Charge{ID: "pi_" + session, Cents: 500, Currency: "eur"}}
	require.NoError(t, s.Cashier.Payments.ListStray(t.Context(), s.Cashier.Provider.Account, paid))
}

func TestAFailedRefundIsRetriedOrSettledOnce(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		order, agent := s.PaidOrder("mug"), s.Staff("agent@example.com")
		order.Cancel()
		failRefund(s)
		assert.Equal(t, "Payments (1)", agent.Get("/desk/orders").Words(worklistTab))
		list := agent.Get(worklist)
		assert.Contains(t, list.Words(".worklist"), "A refund of "+mugInTestMoney+" did not go through")
		retry, staleSettling := list.Form(".worklist form"), agent.Get(atDesk(order)+"/settle").Form(".confirm form")
		assert.Contains(t, agent.Submit(retry).Words(".ledger"), "charge_disputed")
		assert.Contains(t, agent.Submit(staleSettling).Words(".notice"), "asked for again by agent@example.com")
		failRefund(s)
		assert.Equal(t, http.StatusConflict, agent.Submit(retry).Status)

		asking := agent.Get(atDesk(order) + "/settle")
		assert.Regexp(t, `Check at the provider first.*has \$18.00 in test money back`, asking.Words(".confirm"))
		assert.Equal(t, "Payments", agent.Submit(asking.Form(".confirm form")).Words(worklistTab))
		assert.Regexp(t, "did nothing.*settled by agent@example.com", agent.Submit(asking.Form(".confirm form")).Words(".notice"))
		assert.Equal(t, []string{"failed", "failed", "by-hand"}, s.Strings("SELECT state FROM refunds ORDER BY position"))
		assert.Empty(t, agent.Get(atDesk(order)+"/settle").Words(".confirm"))
	})
}

func TestAnAmountThatDiffersIsRefundedByCancelling(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		order, agent := s.CardOrder("mug"), s.Staff("agent@example.com")
		_, err := s.Provider.ForceCharge(order.Session, 700)
		require.NoError(t, err)
		s.Provider.DeliverAll(s.Other)
		list := agent.Get(worklist)
		assert.Contains(t, list.Words(".worklist"), "charged $7.00 in test money, but the order's total is "+mugInTestMoney)
		asking := agent.Get(list.Find(".worklist .danger").AttrOr("href", ""))
		assert.Contains(t, asking.Words("[data-refund]"), "refunds $7.00")
		agent.Submit(asking.Form(".confirm form").With("reason", "Wrong amount"))
		s.Settle()
		assert.Zero(t, s.Provider.Kept())
		assert.Contains(t, agent.Get(worklist).Words("main"), "No payment needs a person")
	})
}

func TestAnAttemptThatStaysUnknownIsSettledByHand(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		order, agent := s.CardOrder("mug"), s.Staff("agent@example.com")
		s.Provider.OnCall.Set(shoptest.Down)
		s.Jump(models.PayWithin + payments.Patience)
		require.Error(t, s.Cashier.Work(t.Context()))
		assert.Contains(t, agent.Get(worklist).Words(".worklist"), "has not said what became of an attempt")
		assert.Contains(t, agent.Submit(agent.Get(atDesk(order)+"/settle").Form(".confirm form")).Words(".ledger"), "settled by hand")
		s.Jump(5 * time.Minute)
		require.Error(t, s.Cashier.Work(t.Context()), "it still asks")
		assert.Equal(t, []string{"cancelled"}, s.Statuses())

		s.Provider.Charge(order.Session)
		s.Provider.OnCall.Clear()
		s.SettleAfter(5 * time.Minute)
		assert.Equal(t, []string{"refunded"}, s.Payments(), "as the confirmation says")
	})
}

func TestStrayChargesArePagedAndClosedWithoutARefund(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		for i := range models.PageSize + 1 {
			listStray(t, s, fmt.Sprintf("cs_%03d", i))
		}
		first, second := s.Staff("a@example.com"), s.Staff("b@example.com")
		last := first.Get(first.Get(worklist).Find("[rel=next]").AttrOr("href", ""))
		require.Equal(t, 1, last.Find("[data-stray]").Length())
		assert.Contains(t, last.Words("[data-stray]"), "500 in the smallest unit of EUR in test money")
		closing := first.Get(last.Find("[data-stray] a").AttrOr("href", "")).Form(".confirm form")
		for _, agent := range []shoptest.Browser{first, first, second} {
			page := agent.Submit(closing)
			assert.Contains(t, page.Words(".notice"), "Closed by a@example.com")
			assert.Equal(t, fmt.Sprintf("Payments (%d)", models.PageSize), page.Words(worklistTab))
		}
		assert.Contains(t, first.Get(worklist+"?page=2").Words("main"), "ends before this page")
		assert.Equal(t, http.StatusNotFound, first.Post(worklist+"/strays/%00").Status)
		assert.Zero(t, s.Provider.Calls(refundCall))
	})
}

func TestTheMetricsFollowThePayments(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		metrics, provider := app.NewMetrics(), shoptest.NewProvider(t)
		s := shoptest.CardShop{Shop: backend.Start(t, provider.WithCards, func(s *app.Settings) { s.Metrics = metrics }), Provider: provider}
		s.PaidOrder("mug").Cancel()
		failRefund(s)
		s.PaidOrder("radio").Cancel()
		provider.OnNext("POST /v1/checkout", shoptest.Down)
		s.CardOrder("clock")
		listStray(t, s, "cs_lost")

		scrape := httptest.NewRecorder()
		metrics.ServeHTTP(scrape, httptest.NewRequest(http.MethodGet, "/metrics", nil))
		for _, line := range []string{
			`payment_troubles{kind="refund-failed"} 1`, `payment_troubles{kind="stray"} 1`, `payment_troubles{kind="unanswered"} 0`,
			`payment_troubles{kind="refund-stalled"} 0`,
			`payment_attempts_open 1`, `refunds_unfinished 1`, `charges_total 2`, `refunds_total{state="failed"} 1`, `refunds_total{state="succeeded"} 0`,
			`provider_calls_total{result="refused"} 1`, `provider_calls_total{result="no-answer"} 1`,
			fmt.Sprintf(`provider_calls_total{result="ok"} %d`, provider.Calls("")-2),
		} {
			assert.Contains(t, scrape.Body.String(), "\noneorder_"+line+"\n")
		}
	})
}

func TestSettlingRecordsNoMoreThanItsPageSaid(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		order, agent := s.PaidOrder("mug"), s.Staff("agent@example.com")
		order.Cancel()
		s.Jump(payments.Patience)
		unanswered := agent.Get(atDesk(order) + "/settle").Form(".confirm form")
		failRefund(s) // so the money that the agent believes to be back is not
		page := agent.Submit(unanswered)
		assert.Equal(t, http.StatusConflict, page.Status)
		assert.Regexp(t, "did nothing.*turned down", page.Words(".notice"))
		assert.Equal(t, []string{"failed"}, s.Strings("SELECT state FROM refunds"))
	})
}

func TestARefundThatStaysPendingIsListed(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		ending, settled, agent := s.PaidOrder("mug"), s.PaidOrder("radio"), s.Staff("agent@example.com")
		s.Provider.OnCall.Set(shoptest.RewriteReply(`"succeeded"`, `"pending"`))
		ending.Cancel()
		settled.Cancel()
		s.Settle()
		s.SettleAfter(payments.LongestPending - 12*time.Hour)
		assert.Equal(t, "Payments", agent.Get(worklist).Words(worklistTab))
		s.SettleAfter(12 * time.Hour)
		list := agent.Get(worklist)
		assert.Equal(t, "Payments (2)", list.Words(worklistTab))
		assert.Contains(t, list.Words(".worklist"), "a refund of "+mugInTestMoney+" pending for over three days")
		assert.Zero(t, list.Find(".worklist form").Length(), "it cannot be asked for again")

		assert.Equal(t, "Payments (1)", agent.Submit(agent.Get(atDesk(settled)+"/settle").Form(".confirm form")).Words(worklistTab))
		s.Provider.OnCall.Clear()
		s.SettleAfter(12 * time.Hour)
		assert.Equal(t, "Payments", agent.Get(worklist).Words(worklistTab))
		assert.Equal(t, []string{"refunded", "refunded"}, s.Payments())
		assert.Equal(t, 2, s.Provider.Calls(refundCall))
	})
}
