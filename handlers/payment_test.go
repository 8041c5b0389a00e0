package handlers_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

func cardShop(t *testing.T) shoptest.CardShop {
	t.Parallel()
	return shoptest.Embedded().StartWithCards(t)
}

func TestPayingOnDeliveryIsTheDefaultAndNeverCallsTheProvider(t *testing.T) {
	s := cardShop(t)
	b := s.Browser()
	page := b.Submit(b.Fill("mug"))
	assert.Equal(t, "placed", page.Outcome())
	assert.Contains(t, page.Words(".lead"), "You pay on delivery")
	assert.Equal(t, "order", b.Post("/orders/"+page.Order()+"/pay").Find("main").AttrOr("data-page", ""))
	s.SettleAfter(time.Hour)
	assert.Equal(t, []string{"placed"}, s.Statuses())
	assert.Zero(t, s.Provider.Calls(""))
}

func TestACardFormSentAgainLeadsToTheSamePageAndThenToThePaidOrder(t *testing.T) {
	s := cardShop(t)
	b := s.Browser()
	form := b.Fill("mug").With("payment", "card")
	order := b.OrderByCard(form)
	assert.Equal(t, order.Session, b.At(s.Other.URL).OrderByCard(form).Session)
	assert.Contains(t, b.Get("/checkout").Words(".notice"), "It is not paid yet", "where Back leads")

	s.Provider.Charge(order.Session)
	again := b.Submit(form)
	assert.Equal(t, "replayed", again.Outcome())
	assert.Equal(t, "paid", shoptest.StageOf(again))
	assert.Contains(t, b.Get("/orders").Words(".orders"), "Paid Test money")
	assert.Equal(t, 1, s.Orders())
}

func TestWithTheProviderDownTheOrderStandsAndThePageSaysSo(t *testing.T) {
	s := cardShop(t)
	s.Provider.OnCall.Set(shoptest.Down)
	b := s.Browser()
	page := b.Submit(b.Fill("mug").With("payment", "card"))
	assert.Contains(t, page.Words(".notice"), "Your order stands, and is not paid yet")
	assert.Contains(t, page.Words(".payment"), "30 minutes left")

	page = b.Submit(page.Form("#pay"))
	assert.Equal(t, http.StatusServiceUnavailable, page.Status)
	assert.Contains(t, page.Words(".notice"), "not answering")
	assert.Equal(t, "unpaid", shoptest.StageOf(b.Get(page.Path)), "the address that the failure leaves can be opened again")
	s.Provider.OnCall.Clear()
	session := shoptest.SessionOf(b.Submit(page.Form("#pay")))

	s.Provider.OnCall.Set(shoptest.Down)
	page = s.Provider.Press(b, session, "pay")
	assert.Equal(t, "confirming", shoptest.StageOf(page))
	assert.Zero(t, page.Find("#pay").Length())
	assert.Contains(t, page.Find("noscript").Text(), "5; url=/orders/")
	s.Provider.OnCall.Clear()
	s.SettleAfter(15 * time.Second)
	assert.Equal(t, "paid", shoptest.StageOf(b.Get(page.Path+"/payment")))
}

func TestWithTheDatabaseAwayAConfirmationSaysThatACardOrderIsStillToBePaid(t *testing.T) {
	s := cardShop(t)
	b := s.Browser()
	form := b.Fill("mug").With("payment", "card")
	s.OnSave.Set(func(save func() (models.Decision, error)) (models.Decision, error) {
		defer s.Exec("ALTER TABLE payment_attempts RENAME TO away")
		return save()
	})
	page := b.Submit(form)
	s.OnSave.Clear()
	assert.Contains(t, page.Words(".notice"), "pay within 30 minutes of ordering")
	reload := page.Find(".retry").AttrOr("href", "")
	assert.Equal(t, page.Words("main"), b.Get(reload).Words("main"), "a reload does not turn it into an error")
	assert.Contains(t, b.Submit(form).Words("main"), "If you chose to pay by card and have not paid yet")

	s.Exec("ALTER TABLE away RENAME TO payment_attempts")
	page = b.Get(reload)
	assert.Equal(t, "unpaid", shoptest.StageOf(page))
	assert.Contains(t, page.Words(".notice"), "The payment page could not be opened")
	assert.Empty(t, b.Get(reload).Words(".notice"), "the news ends with the first full page")
}

func TestTheQuestionAboutALookAlikeSaysWhetherThatIsPaid(t *testing.T) {
	s := cardShop(t)
	order := s.CardOrder("mug")
	form := order.Fill("mug") // the way of paying is no part of what an order looks like
	asked := order.Submit(form)
	require.Equal(t, "ask", asked.Outcome())
	assert.Contains(t, asked.Words(".notice"), "not paid yet")

	s.Provider.Press(order.Browser, order.Session, "pay")
	asked = order.Submit(form.With("payment", "card"))
	assert.Contains(t, asked.Words(".notice"), "You have paid $18.00 in test money for that order")
	second := shoptest.SessionOf(order.Submit(asked.Press("[name=again]")))
	assert.NotContains(t, []string{"", order.Session}, second, "the choice of a card has survived the question")
}

func TestReplacingAPaidOrderSaysSoFirstThenRefundsItAndStartsAnUnpaidOne(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		b := s.Browser()
		form := b.Fill("mug").With("payment", "card")
		order := b.OrderByCard(form)
		assert.Contains(t, b.Submit(form.With("payment", "")).Words(".notice"), "If you pay for it meanwhile, cancelling it refunds that")
		s.Provider.Press(b, order.Session, "pay")

		edited := b.Submit(form.With("address", "24 High St"))
		assert.Contains(t, edited.Words(".notice"), "You have paid $18.00 in test money for it. Cancelling it refunds that")
		replace := edited.Press("[name=replace]")
		session := shoptest.SessionOf(b.Submit(replace))
		assert.NotContains(t, []string{"", order.Session}, session)
		assert.Equal(t, "unpaid", shoptest.StageOf(b.Submit(replace)))
		s.SettleAfter(0)
		assert.Equal(t, []string{"refunded", "unpaid"}, s.Payments())
		assert.Zero(t, s.Provider.Kept())
	})
}

func TestAnAmountThatACardCannotPayIsSaidBeforeTheOrder(t *testing.T) {
	s := cardShop(t)
	for price, want := range map[int]string{49: "no less than $0.50", 50: "", 99_999_999: "", 100_000_000: "at most $999,999.99"} {
		s.Exec("UPDATE products SET price_cents = ? WHERE sku = 'mug'", price)
		b, before := s.Browser(), s.Orders()
		form := b.Fill("mug").With("payment", "card")
		if want == "" {
			assert.NotEmpty(t, b.OrderByCard(form).Session)
			continue
		}
		page := b.Submit(form)
		assert.Equal(t, http.StatusUnprocessableEntity, page.Status)
		assert.Contains(t, page.Words("#payment .error"), want)
		reply := newApp(t, s.Shop).place("key", shopper.Order{Lines: []shopper.Line{{SKU: "mug", Quantity: 1}}, Details: shopper.Sample(), Payment: "card"})
		assert.Contains(t, reply.Body, want)
		assert.Equal(t, before, s.Orders())
		b.Place(page.Form("#checkout").With("payment", ""))
	}
}

func TestAnAppPaysInAnyBrowser(t *testing.T) {
	s := cardShop(t)
	api, order := newApp(t, s.Shop), mug()
	order.Payment = " Card "
	placed := api.place("key", order)
	assert.NotContains(t, placed.Body, "payment")
	assert.Zero(t, s.Provider.Calls(""))
	assert.Equal(t, "key-reused", api.place("key", mug()).Code)
	path := "/orders/" + placed.Number
	assert.Equal(t, "unpaid", api.get(path).Payment)
	assert.Equal(t, http.StatusNotFound, newApp(t, s.Shop).post(path+"/pay", "", "").Status)

	address := api.post(path+"/pay", "", "").URL
	assert.Equal(t, address, api.post(path+"/pay", "", "").URL)
	back := s.Provider.Press(s.Browser(), address[strings.LastIndex(address, "/")+1:], "pay")
	assert.Equal(t, "paid", shoptest.StageOf(back))
	assert.NotContains(t, back.Words("main"), order.Address)
	assert.Equal(t, "paid", api.get(path).Payment)
	assert.Equal(t, "refunding", api.post(path+"/cancel", "", "").Payment)

	s.Settings.Cards = app.Cards{}
	later := newApp(t, s.Twin())
	later.Token = api.Token
	assert.Equal(t, placed.Body, later.place("key", order).Body, "a key replays also when cards are no longer taken")
	assert.Contains(t, later.place("new", order).Body, "does not take cards")
	order.Payment = "cash"
	assert.Equal(t, "invalid", api.place("new", order).Code)
}

func TestAPayerInAnotherBrowserSeesTheConfirmationCome(t *testing.T) {
	s := cardShop(t)
	order, other := s.CardOrder("mug"), s.Browser()
	s.Provider.OnCall.Set(shoptest.Down)
	page := s.Provider.Press(other, order.Session, "pay")
	require.Equal(t, "confirming", shoptest.StageOf(page))
	follow := page.Find("[data-follow]").AttrOr("data-follow", "")
	assert.Contains(t, page.Find("noscript").Text(), "5; url="+follow)
	assert.Equal(t, 1, page.Find("script[src*=payment]").Length())

	s.Provider.OnCall.Clear()
	page = other.Get(follow)
	assert.Equal(t, "paid", shoptest.StageOf(page))
	assert.Zero(t, page.Find("script[src*=payment]").Length())
}

func TestAPaymentPageOnAnotherDomainIsReachedThroughAPageInBetween(t *testing.T) {
	s := cardShop(t)
	s.Provider.OnCall.Set(shoptest.RewriteReply(s.Provider.URL, "https://pay.example.com"))
	b := s.Browser()
	page := b.Submit(b.Fill("mug").With("payment", "card"))
	assert.Contains(t, page.Header.Get("Content-Security-Policy"), "form-action 'self' "+s.Provider.URL+";")
	assert.Contains(t, page.Header.Get("Refresh"), "url=https://pay.example.com/pay/cs_")
}

func TestTheBuiltInProviderServesOnlyALocalDemosDirectRequests(t *testing.T) {
	shop := shoptest.Start(t, func(s *app.Settings) { s.LocalDemo, s.Cards.BuiltIn = true, true })
	b := shop.Browser()
	order := b.OrderByCard(b.Fill("mug"))
	page := "/test-provider/" + order.Session

	proxied := b.Tab("X-Forwarded-For", "203.0.113.9")
	assert.Equal(t, http.StatusNotFound, proxied.Post(page, "card", "pay").Status)
	assert.Zero(t, proxied.Post(order.Path()+"/pay").Find("#pay, [data-session]").Length())
	form := proxied.Fill("lamp")
	assert.False(t, form.Values.Has("payment"))
	refused := proxied.Submit(form.With("payment", "card"))
	assert.Contains(t, refused.Words("#payment"), "does not take cards")
	assert.Equal(t, []string{"unpaid"}, shop.Payments())

	assert.Contains(t, b.Get(page).Words("header"), "No money moves")
	assert.Equal(t, "paid", shoptest.StageOf(b.Post(page, "card", "pay")))
}
