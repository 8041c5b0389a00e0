package handlers

import (
	"cmp"
	"errors"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"oneorder/internal/cashier"
	"oneorder/internal/stripe"
	"oneorder/models"
	"oneorder/models/payments"
	"oneorder/views"
)

// TestProviderPath is where the shop serves the payment pages of the built-in test provider.
const TestProviderPath = "/test-provider"

// WebhookPath is where the provider sends its notices.
const WebhookPath = "/webhooks/stripe"

// cards says what this request is offered. Test money from the built-in provider must never buy a real shop's goods.
func (s *server) cards(r *http.Request) views.Cards {
	provider := s.Cashier.Provider
	if provider == nil || provider.Account.Provider == payments.BuiltIn && !s.isLocalDemo(r) {
		return views.Cards{}
	}
	return views.Cards{Offered: true, Test: !provider.Account.Live}
}

// paymentPage returns the address of the page at which an order is paid. The caller has checked whose order it is.
func (s *server) paymentPage(r *http.Request, id models.OrderID, locale *views.Locale) (string, error) {
	if !s.cards(r).Offered {
		return "", errNoCards
	}
	// Only the built-in provider works without a public URL, and its requests have a loopback host.
	site := cmp.Or(s.PublicURL, "http://"+r.Host) + s.Base
	return s.Teller.Pay(r.Context(), id, payments.Page{
		Title: locale.T("orders.one", id.Number()), Locale: locale.Language(), ReturnURL: site + views.OrderPath(id) + "/return/",
	})
}

// payNewOrder follows the checkout. The order stands whatever happens here, so a failure leads to its page.
func (v *visit) payNewOrder(news views.News) error {
	address, err := v.paymentPage(v.c.Request(), news.Order, v.view.Locale)
	if err == nil {
		v.renewCookie() // it is a guest's only way back to the order
		return v.goToProvider(address)
	} else if f := v.explain(v.c, err); !showsItself(err) {
		news.PayFailure = f.code
	}
	return v.showNews(news)
}

func payOrder(v *visit) error {
	order, err := v.Store.OrderOf(v.ctx, v.customer(), orderID(v.c))
	if err != nil {
		return err
	}
	address, err := v.paymentPage(v.c.Request(), order.ID, v.view.Locale)
	if err == nil {
		return v.goToProvider(address)
	} else if f := v.fail(v.c, err); !showsItself(err) {
		return v.drawOrder(f.status, views.OrderDetails{News: views.News{PayFailure: f.code}})
	}
	return v.redirect(views.OrderPath(order.ID))
}

// showsItself reports whether the order's page says, by how the order stands, why it could not be paid.
func showsItself(err error) bool {
	f, _ := failureOf(err)
	return f.status == http.StatusConflict && !errors.Is(err, cashier.ErrOtherProvider)
}

// goToProvider redirects where the content security policy lets a form lead. A provider may have its
// pages on another domain, such as the shop's own, and those are reached through a page in between.
func (v *visit) goToProvider(address string) error {
	if origin := v.Cashier.Provider.PageOrigin; v.htmx() || origin == "" || origin == stripe.Origin(address) {
		return v.redirectTo(address)
	}
	v.c.Response().Header().Set("Refresh", "0; url="+address)
	return v.render(http.StatusOK, views.ToProvider(v.view, address))
}

// returnFromProvider needs no cookie, for an app may have opened the payment page in any browser. The
// attempt's ID is a secret, and shows whoever has it only how the payment stands.
func returnFromProvider(v *visit) error {
	books, err := v.Teller.Returned(v.ctx, param(v.c, "attempt"), v.c.QueryParams().Has(stripe.PaidMark))
	if err != nil {
		return err
	}
	v.renewCookie() // so that Back shows no page from before the payment
	if _, err := v.Store.OrderOf(v.ctx, v.customer(), books.Order); errors.Is(err, models.ErrNotFound) {
		return v.render(http.StatusOK, views.PaymentOnly(v.view, views.Payment{Books: books, Now: v.Store.Now()}))
	} else if err != nil {
		return err
	}
	return v.redirect(views.OrderPath(books.Order))
}

// showPayment is what static/payment.js asks for.
func showPayment(v *visit) error {
	order, err := v.Store.OrderOf(v.ctx, v.customer(), orderID(v.c))
	if err != nil {
		return err
	}
	payment, err := v.paymentOf(order)
	if err != nil || payment.Books == nil {
		return cmp.Or(err, models.ErrNotFound)
	}
	return v.render(http.StatusOK, views.PaymentWords(v.view, payment))
}

// paymentOf has no books for an order that is paid on delivery.
func (v *visit) paymentOf(order models.Order) (views.Payment, error) {
	all, err := v.paymentsOf(order)
	return all[order.ID], err
}

// paymentsOf returns the payments of those orders that are paid by card.
func (v *visit) paymentsOf(orders ...models.Order) (views.Payments, error) {
	var ids []models.OrderID
	for _, order := range orders {
		if order.Payment.ByCard() {
			ids = append(ids, order.ID)
		}
	}
	books, err := v.Cashier.Payments.BooksOf(v.ctx, ids...)
	all := views.Payments{}
	for id, b := range books {
		all[id] = views.Payment{Books: b, Now: v.Store.Now()}
	}
	return all, err
}

// takeNotice answers 200 only when the notice is dealt with. After any other status the provider sends it again.
func (s *server) takeNotice(c echo.Context) error {
	if s.Cashier.Provider == nil {
		return echo.ErrNotFound
	}
	body, err := io.ReadAll(c.Request().Body)
	if err != nil {
		err = errors.Join(errMalformed, err)
	} else if err = s.Teller.Notice(c.Request().Context(), body, c.Request().Header.Get(stripe.SignatureHeader)); err == nil {
		return c.NoContent(http.StatusOK)
	}
	f := s.fail(c, err)
	return c.String(f.status, f.code+"\n")
}

func (s *server) serveTestProvider(c echo.Context) error {
	if s.TestProvider == nil || !s.isLocalDemo(c.Request()) {
		return echo.ErrNotFound
	}
	http.StripPrefix(TestProviderPath, s.TestProvider).ServeHTTP(c.Response(), c.Request())
	return nil
}
