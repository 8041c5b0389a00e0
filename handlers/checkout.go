package handlers

import (
	"net/http"

	"oneorder/internal/checkout"
	"oneorder/models"
	"oneorder/views"
)

func showCheckout(v *visit) (err error) {
	form := &checkoutForm{SignedRequestID: v.Checkout.RequestIDFor(v.cart)}
	if form.Catalogue, err = v.Store.Catalogue(); err != nil {
		return err
	}
	form.Lines = form.Catalogue.Price(v.cart.Lines)
	if len(form.Lines) > models.MaxLines { // two carts were merged, and the cart's page says what to do
		return v.redirect("/cart")
	}
	if form.WentThrough, err = v.unseenOrder(); err != nil {
		return err
	}
	if len(form.Lines) == 0 {
		return v.drawEmptyCheckout(form.WentThrough)
	}
	form.Unsent = true
	if v.Clock.Now().Before(v.cart.Typing.KeptUntil.UTC()) {
		form.Typing = v.cart.Typing
	}
	if form.Country == "" {
		form.Country = views.LikelyCountry(v.view.Locale, v.c.Request().Header.Get("Accept-Language"))
	}
	if form.Catalogue.Short(form.Lines) {
		form.Outcome, form.Before = models.SoldOut, form.Lines
	}
	return v.offerCheckout(http.StatusOK, form)
}

// drawEmptyCheckout is where Back leads after an order, so it links to the latest one.
func (v *visit) drawEmptyCheckout(wentThrough models.Order) error {
	mine, err := v.Store.OrdersOf(v.ctx, v.customer(), 0)
	if err != nil {
		return err
	}
	var latest models.OrderID
	if len(mine.Orders) > 0 {
		latest = mine.Orders[0].ID
	}
	return v.render(http.StatusOK, views.EmptyCheckout(v.view, wentThrough, latest))
}

// submitCheckout serves the buttons that can place an order.
func (v *visit) submitCheckout(form *checkoutForm) (err error) {
	submission := checkout.Submission{
		SignedRequestID: form.SignedRequestID, Customer: v.customer(), Lines: form.Lines, Delivery: checkout.Joined(form.Typing),
		ShownCents: new(form.Lines.TotalCents()), RepeatOf: form.Press.LookAlike, Payment: form.Payment, CardOffered: v.view.Cards.Offered,
	}
	if form.Press.Corrects != 0 {
		if form.Earlier, err = v.Store.OrderOf(v.ctx, v.customer(), form.Press.Corrects); err != nil {
			return err
		}
		if form.EarlierPayment, err = v.paymentOf(form.Earlier); err != nil {
			return err
		}
		submission = submission.Correcting(form.Earlier, form.Press.Button == checkout.Replace)
	}
	result, err := v.Checkout.Submit(v.ctx, submission)
	if err == nil && result.Outcome == models.Edited { // a correction may have followed that order, and lost its reply
		result.Receipt, err = v.Checkout.Latest(v.ctx, form.SignedRequestID, result.Receipt, result.Digest)
		result.Decision = models.Repeat(result.Receipt, result.Digest)
	}
	if err != nil {
		return err
	}
	if result.Confirms() {
		return v.confirm(form, result, submission.ByCard())
	}
	return v.refuse(form, result)
}

// confirm lets nothing after the commit become an error page.
func (v *visit) confirm(form *checkoutForm, result checkout.Result, byCard bool) error {
	news := views.News{Kind: views.NewsKind(result.Outcome), Order: result.Receipt.ID}
	if result.Outcome == models.Replayed && form.Press.Button == checkout.Replace {
		news.Kind = views.ReplaceRepeated // the order's page must say which of the orders stand
	} else if byCard {
		return v.payNewOrder(news)
	}
	if v.Checkout.Scheme.Redirects || byCard {
		return v.showNews(news)
	}
	v.allowCaching()
	_ = v.readCart() // it is only for the count in the header
	v.view.Here = views.OrderPath(news.Order)
	order := models.Order{Receipt: result.Receipt, Delivery: checkout.Trimmed(checkout.Joined(form.Typing)), Status: models.StatusPlaced}
	return v.render(http.StatusOK, views.Order(v.view, views.OrderDetails{Order: order, Catalogue: v.Store.LastCatalogue(), News: news}))
}

// refuse shows the form again, with the reason and the way forward.
func (v *visit) refuse(form *checkoutForm, result checkout.Result) (err error) {
	form.Outcome, form.Problems = result.Outcome, result.Problems
	switch result.Outcome {
	case models.Invalid:
		return v.offerCheckout(http.StatusUnprocessableEntity, form)
	case models.Spent, models.Busy:
		return v.drawCheckout(http.StatusConflict, form)
	case models.Edited, models.TooLate:
		form.SignedAt = v.Clock.Now() // however old the form is, its correction is new
		if form.Earlier, err = v.Store.Order(v.ctx, result.Receipt.ID); err != nil {
			return err
		}
		if form.EarlierPayment, err = v.paymentOf(form.Earlier); err != nil {
			return err
		}
		return v.drawCheckout(http.StatusConflict, form)
	case models.Stale:
		return v.offerTodaysCart(form)
	case models.Expired:
		form.SignedAt = v.Clock.Now()
	case models.Ask:
		form.LookAlike = result.Receipt
		twin, err := v.Store.Order(v.ctx, result.Receipt.ID)
		if err != nil {
			return err
		}
		if form.LookAlikePayment, err = v.paymentOf(twin); err != nil {
			return err
		}
	case models.Changed, models.SoldOut:
		if form.Catalogue, err = v.Store.Catalogue(); err != nil {
			return err
		}
		form.Before, form.Lines = form.Lines, form.Catalogue.Price(form.Lines)
	}
	return v.offerCheckout(http.StatusConflict, form)
}

// offerTodaysCart keeps the typing of a form whose cart has moved on. What was consented to was another order.
func (v *visit) offerTodaysCart(form *checkoutForm) (err error) {
	if err := v.readCart(); err != nil {
		return err
	}
	if form.Catalogue, err = v.Store.Catalogue(); err != nil {
		return err
	}
	form.SignedRequestID, form.Press, form.Lines = v.Checkout.RequestIDFor(v.cart), checkout.Press{}, form.Catalogue.Price(v.cart.Lines)
	if len(form.Lines) > models.MaxLines {
		return v.leaveCheckout(form, "/cart")
	}
	return v.offerCheckout(http.StatusConflict, form)
}
