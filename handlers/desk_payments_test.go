package handlers_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
	"oneorder/models/payments"
)

const (
	mugInTestMoney = "$18.00 in test money"
	refundCall     = "POST /v1/refunds"
	shipButton     = "form[action$='/ship']"
)

func atDesk(order shoptest.CardOrder) string { return "/desk" + order.Path() }

func TestTheDeskShowsAnOrdersMoneyAndNoSecret(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		order, agent := s.PaidOrder("mug"), s.Staff("agent@example.com")
		asking := agent.Get(atDesk(order) + "/cancel")
		assert.Contains(t, asking.Words("[data-refund]"), "refunds "+mugInTestMoney)
		agent.Submit(asking.Form(".confirm form").With("reason", "Asked by phone"))
		s.Settle()

		page := agent.Get(atDesk(order))
		for entry, id := range map[string]string{
			"attempt": order.Session, "charge": s.Strings("SELECT charge_id FROM payment_attempts")[0], "refund": s.Provider.Books().Refunds[0].ID,
		} {
			assert.Contains(t, page.Words("[data-entry="+entry+"]"), mugInTestMoney)
			assert.Equal(t, id, page.Words("[data-entry="+entry+"] code"))
		}
		html, err := page.Find("html").Html()
		require.NoError(t, err)
		assert.NotContains(t, html+s.Log(), s.Strings("SELECT id FROM payment_attempts")[0])
		for _, path := range []string{"/desk/orders", "/desk/orders?q=" + order.Number} {
			assert.Regexp(t, "Refunded.*Test money", agent.Get(path).Words(".found"))
		}
	})
}

func TestTheDeskOffersToShipOnlyWhatIsPaid(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		agent := s.Staff("agent@example.com")
		unpaid, refunded, foreign, paid := s.CardOrder("radio"), s.PaidOrder("mug"), s.PaidOrder("clock"), s.PaidOrder("lamp")
		s.Check()
		s.Exec("UPDATE payment_attempts SET provider = 'stripe' WHERE session_id = ?", foreign.Session)
		_, err := s.Provider.RefundByHand(s.Strings("SELECT charge_id FROM payment_attempts WHERE session_id = ?", refunded.Session)[0], 1800)
		require.NoError(t, err)

		for why, order := range map[string]shoptest.CardOrder{"until it is paid": unpaid, "has gone back": refunded, "provider, account and mode": foreign} {
			page := agent.Post(atDesk(order) + "/ship")
			assert.Equal(t, http.StatusConflict, page.Status)
			assert.Contains(t, page.Words("main"), why)
			assert.Zero(t, page.Find(shipButton).Length(), why)
		}
		assert.Contains(t, agent.Get("/desk/payments").Words(".worklist"), "was refunded at the provider")
		list := agent.Get("/desk/orders?list=ship")
		assert.Equal(t, 2, list.Find(".found tbody tr").Length())
		assert.Contains(t, list.Words(".found"), "Other provider")
		assert.Contains(t, list.Words("[data-only-paid]"), "once it is paid")
		require.Equal(t, 1, list.Find(shipButton).Length())

		s.Provider.OnNext("GET /v1/", shoptest.Down)
		down := agent.Submit(list.Form(shipButton))
		assert.Equal(t, http.StatusServiceUnavailable, down.Status)
		assert.Contains(t, down.Words(".notice"), "Not shipped: the payment provider is not answering")
		assert.Contains(t, agent.Submit(down.Form(shipButton)).Words("h1"), paid.Number)
		assert.Equal(t, []string{"placed", "placed", "placed", "shipped"}, s.Statuses())
	})
}

func TestADisputedOrderShipsOnlyOnceTheMoneyIsSafe(t *testing.T) {
	s := shoptest.Embedded().StartWithCards(t)
	agent := s.Staff("agent@example.com")
	orders := map[string]shoptest.CardOrder{"won": s.PaidOrder("mug"), "warning_closed": s.PaidOrder("lamp")}
	undisputed := s.PaidOrder("clock")
	s.Check()
	for ending, order := range orders {
		charge := s.Strings("SELECT charge_id FROM payment_attempts WHERE session_id = ?", order.Session)[0]
		for _, status := range []string{"warning_needs_response", "needs_response", "under_review", "lost", "prevented", "unheard_of"} {
			require.NoError(t, s.Provider.SetDispute(charge, status))
			page := agent.Post(atDesk(order) + "/ship")
			assert.Equal(t, http.StatusConflict, page.Status, status)
			assert.Contains(t, page.Words(".notice"), "has disputed this charge", status)
		}
		require.NoError(t, s.Provider.SetDispute(charge, ending))
		s.Provider.OnNext("GET /v1/disputes", shoptest.Down)
		assert.Equal(t, http.StatusServiceUnavailable, agent.Post(atDesk(order)+"/ship").Status, "no answer is not a no")
		assert.Equal(t, http.StatusOK, agent.Post(atDesk(order)+"/ship").Status, ending)
	}
	require.NoError(t, s.Provider.SetDispute("pi_of_another_order", "lost"))
	agent.Post(atDesk(undisputed) + "/ship")
	assert.Equal(t, []string{"shipped", "shipped", "shipped"}, s.Statuses())
}

func TestADecisionNamesItsRefundAndIsHarmlessAfterIt(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		unpaid, paid, agent := s.CardOrder("mug"), s.PaidOrder("mug"), s.Staff("agent@example.com")
		s.Check()
		front := agent.Get("/desk")
		assert.Regexp(t, unpaid.Number+" ?Not paid yet.*"+paid.Number+" ?Paid", front.Words(".queue"))
		file := agent.Get("/desk/cases/1")
		assert.Regexp(t, "Not paid yet.*Paid", file.Words(".compare"))
		assert.Equal(t, []string{paid.Number}, file.Form(ruling).Values["keep"])
		assert.Empty(t, agent.Submit(file.Form(ruling)).Words("[data-paid-twin]"))

		asking := agent.Submit(file.Form(ruling).With("keep", unpaid.Number))
		assert.Contains(t, asking.Words("[data-paid-twin]"), "keeping "+unpaid.Number+", which is not paid, over "+paid.Number)
		assert.Contains(t, asking.Words("[data-plan=keep]"), "cannot ship until it is paid")
		assert.Contains(t, asking.Words("[data-plan=cancel]"), mugInTestMoney+" to the shopper's card now")
		for range 2 {
			assert.Contains(t, agent.Submit(asking.Press(confirm)).Words(".notice"), "Decided: duplicates")
			s.Settle()
			assert.Equal(t, []string{"unpaid", "refunded"}, s.Payments())
		}
		assert.Equal(t, 1, s.Provider.Calls(refundCall))
	})
}

func TestAPaymentAfterTheConfirmationPageMakesTheDecisionStale(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		first, second, agent := s.CardOrder("mug"), s.CardOrder("mug"), s.Staff("agent@example.com")
		s.Check()
		decision := keepOnly(agent, first.Number)
		s.Provider.Charge(second.Session)
		s.Provider.DeliverAll(s.Other)
		page := agent.Submit(decision)
		assert.Equal(t, http.StatusConflict, page.Status)
		assert.Contains(t, page.Words(".notice"), second.Number+" was confirmed as paid")
		assert.Equal(t, []string{"placed", "placed"}, s.Statuses())
	})
}

func TestAShippedDuplicateIsRefundedWhenItIsBack(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		shipped, agent := s.PaidOrder("mug"), s.Staff("agent@example.com")
		s.Check()
		agent.Post(atDesk(shipped) + "/ship")
		kept := s.PaidOrder("mug")
		s.Check()
		asking := agent.Submit(agent.Get("/desk/cases/1").Form(ruling).With("keep", kept.Number))
		assert.Contains(t, asking.Words("[data-plan=recall]"), mugInTestMoney+" when it is back")
		agent.Submit(asking.Press(confirm))
		assert.Equal(t, []string{"paid", "paid"}, s.Payments())

		assert.Contains(t, agent.Get(atDesk(shipped)+"/keep").Words("[data-refund]"), "Nothing is refunded: the shop keeps the "+mugInTestMoney)
		page := agent.Get(atDesk(shipped))
		assert.Zero(t, page.Find("form[action$='/return']").Length())
		asking = agent.Get(page.Find("a[href$='/return']").AttrOr("href", ""))
		assert.Contains(t, asking.Words("[data-refund]"), "refunds "+mugInTestMoney)
		for range 2 {
			assert.Equal(t, http.StatusOK, agent.Submit(asking.Form(".confirm form")).Status)
			s.SettleAfter(time.Minute)
		}
		assert.Equal(t, []string{"refunded", "paid"}, s.Payments())
		assert.Len(t, s.Provider.Books().Refunds, 1)
	})
}

func TestNoRefundIsPromisedOfAnotherProvidersCharge(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		foreign, kept, agent := s.PaidOrder("mug"), s.PaidOrder("mug"), s.Staff("agent@example.com")
		s.Check()
		s.Exec("UPDATE payment_attempts SET provider = 'stripe' WHERE session_id = ?", foreign.Session)
		const warning = "cannot refund the " + mugInTestMoney
		assert.Contains(t, agent.Get(atDesk(foreign)+"/cancel").Words("[data-refund]"), warning)
		asking := agent.Submit(agent.Get("/desk/cases/1").Form(ruling).With("keep", kept.Number))
		assert.Contains(t, asking.Words("[data-plan=cancel]"), warning)
		agent.Submit(asking.Press(confirm))
		s.SettleAfter(payments.Patience)
		assert.Contains(t, agent.Get(worklist).Words(".worklist"), foreign.Number)
		assert.Zero(t, s.Provider.Calls(refundCall))
	})
}

func TestAnOrderThatIsPartlyRefundedIsNotShownAsJustPaid(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		order, agent := s.PaidOrder("mug"), s.Staff("agent@example.com")
		s.Check()
		_, err := s.Provider.RefundByHand(s.Strings("SELECT charge_id FROM payment_attempts")[0], 500)
		require.NoError(t, err)
		s.Provider.DeliverAll(s.Other)
		assert.Contains(t, agent.Get("/desk/orders?list=ship").Words(".found"), "Paid, partly refunded")
		assert.Contains(t, agent.Get(atDesk(order)+"/cancel").Words("[data-refund]"), "refunds $13.00")
	})
}
