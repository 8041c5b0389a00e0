package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"oneorder/internal/checkout"
	"oneorder/models"
	"oneorder/views"
)

func showCheckout(v *visit) error {
	news, err := v.settle()
	if err != nil {
		return err
	}
	catalogue, err := v.Store.Catalogue()
	if err != nil {
		return err
	}
	lines := catalogue.Price(v.cart.Lines)
	if len(lines) == 0 {
		return v.drawEmptyCheckout(news)
	}
	form := &checkoutForm{Submission: checkout.Submission{Ticket: v.Checkout.TicketFor(v.cart, v.Clock.Now()), Lines: lines}}
	form.Country = views.LikelyCountry(v.view.Locale, v.c.Request().Header.Get("Accept-Language"))
	form.page.News = news
	return v.offerCheckout(http.StatusOK, form)
}

// drawEmptyCheckout is where Back leads after an order, so it links to the latest one.
func (v *visit) drawEmptyCheckout(news views.News) error {
	mine, err := v.Store.OrdersOf(v.ctx, v.customer(), 0)
	if err != nil {
		return err
	}
	var latest models.OrderID
	if len(mine.Orders) > 0 {
		latest = mine.Orders[0].ID
	}
	return v.render(http.StatusOK, views.EmptyCheckout(v.view, news, latest))
}

func submitCheckout(v *visit, form *checkoutForm) error {
	result, err := v.Checkout.Submit(v.ctx, form.Submission)
	if err != nil {
		return v.drawUnknown(form, err)
	} else if result.Confirms() {
		return v.confirm(form, result)
	}
	form.page.Outcome, form.page.Problems, form.page.Earlier.ID = result.Outcome, result.Problems, result.Receipt.ID

	switch result.Outcome {
	case checkout.Invalid:
		return v.offerCheckout(http.StatusUnprocessableEntity, form)
	case checkout.Spent, checkout.Busy:
		return v.drawCheckout(http.StatusConflict, form)
	case models.Edited:
		v.offerSeparately(form, result)
		return v.drawCheckout(http.StatusConflict, form)
	case models.Expired:
		form.SignedAt = v.Clock.Now()
	case models.Ask:
		form.RepeatOf, form.page.Earlier.Receipt = result.Receipt.ID, result.Receipt
	case models.Changed, models.SoldOut:
		catalogue, err := v.Store.Catalogue()
		if err != nil {
			return v.drawUnknown(form, err)
		}
		form.page.Before, form.Lines = form.Lines, catalogue.Price(form.Lines)
	}
	return v.offerCheckout(http.StatusConflict, form)
}

// confirm needs nothing more of the database, so nothing after the commit can become an error page.
func (v *visit) confirm(form *checkoutForm, result checkout.Result) error {
	news := views.News{Kind: views.NewsKind(result.Outcome), Order: result.Receipt.ID}
	if v.Checkout.Scheme.CartID {
		v.announce(news)
		v.settleWith(form.Ticket, result.Receipt.Lines)
		return v.redirect("/orders/" + news.Order.Number())
	}
	v.settleWith(form.Ticket, result.Receipt.Lines)
	v.allowCaching()
	v.view.Here = "/orders/" + news.Order.Number()
	order := models.Order{Receipt: result.Receipt, Delivery: checkout.Trimmed(form.Delivery), Status: models.StatusPlaced}
	return v.render(http.StatusOK, views.Order(v.view, views.OrderDetails{Order: order, Catalogue: v.Store.LastCatalogue(), News: news}))
}

// settleWith takes goods out of the cart, and reports whether the ticket was this cart's.
func (v *visit) settleWith(ticket checkout.Ticket, lines models.Lines) bool {
	if !v.Checkout.Scheme.CartID {
		ticket.RequestID = v.cart.ID // a page's own ID says nothing of the cart
	}
	settled := v.cart.Settled(ticket.RequestID, lines, v.customer().ID)
	if v.cart.ID == "" || settled.ID == v.cart.ID {
		return false
	}
	v.saveCart(settled)
	return true
}

func (v *visit) offerSeparately(form *checkoutForm, result checkout.Result) {
	separate := form.Separate(result.Digest, v.Clock.Now())
	form.page.Separate = result.Receipt.ID.Number() + " " + separate.Seal(v.signer)
	// Without the rest of the order, the page can still name it.
	if earlier, err := v.Store.Order(v.ctx, result.Receipt.ID); err == nil {
		form.page.Earlier = earlier
	}
	if v.cart.ID != "" {
		v.saveCart(v.cart.Settled(form.RequestID, result.Receipt.Lines, v.customer().ID).Offer(separate))
	}
}

// adjustCheckout cuts the form down to what is in stock, and orders nothing.
func adjustCheckout(v *visit, form *checkoutForm) error {
	catalogue, err := v.Store.Catalogue()
	if err != nil {
		return err
	}
	if v.cart.ID != "" {
		v.saveCartLines(catalogue.InStock(v.cart.Lines))
	}
	form.Lines, form.page.Outcome = catalogue.Price(catalogue.InStock(form.Lines)), views.Adjusted
	return v.offerCheckout(http.StatusOK, form)
}

// keepFirstOrder is the answer "no" to the question about a look-alike.
func keepFirstOrder(v *visit, form *checkoutForm) error {
	first, err := v.Store.OrderOf(v.ctx, v.customer(), form.RepeatOf)
	if err != nil {
		return err
	}
	if v.settleWith(form.Ticket, form.Lines) {
		v.Store.Count(models.TallyKeptFirst, first.Lines.TotalCents())
	}
	return v.redirect("/orders/" + first.ID.Number())
}

// unlessOrdered guards a button that takes the form for unsent. An earlier press may have ordered
// it and lost its reply; then the shopper must see that order.
func unlessOrdered(handle func(*visit, *checkoutForm) error) func(*visit, *checkoutForm) error {
	return func(v *visit, form *checkoutForm) error {
		receipt, err := v.Store.Receipt(v.ctx, form.Shopper, form.RequestID)
		if err != nil {
			return v.drawUnknown(form, err)
		} else if receipt.ID == 0 {
			return handle(v, form)
		}
		v.announce(views.News{Kind: views.WentThrough, Order: receipt.ID})
		return v.redirect("/orders/" + receipt.ID.Number())
	}
}

// allowCaching lets Back show the page as it was, with its old request ID, as textbook shops do.
func (v *visit) allowCaching() {
	v.c.Response().Header().Set(echo.HeaderCacheControl, "private, no-cache")
}
