package handlers

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"oneorder/internal/checkout"
	"oneorder/models"
	"oneorder/views"
)

// orderID reads the number in the path. A malformed one is zero, which no order has.
func orderID(c echo.Context) models.OrderID {
	id, _ := models.ParseNumber(param(c, "number"))
	return id
}

// before reads where a list of orders goes on.
func before(c echo.Context) models.OrderID {
	id, _ := models.ParseNumber(c.QueryParam("before"))
	return id
}

func showOrders(v *visit) error {
	page, err := v.Store.OrdersOf(v.ctx, v.customer(), before(v.c))
	if err != nil {
		return err
	}
	catalogue, err := v.Store.Catalogue()
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, views.Orders(v.view, page, catalogue))
}

func showOrder(v *visit) error {
	news := v.takeNews()
	if news.Order != orderID(v.c) {
		news = views.News{}
	}
	err := v.drawOrder(http.StatusOK, views.OrderDetails{News: news})
	if err != nil && news.Order != 0 && !errors.Is(err, models.ErrNotFound) {
		// The order was committed a moment ago. A failure since then must not look like its failure.
		v.fail(v.c, err)
		return v.render(http.StatusOK, views.BareConfirmation(v.view, news))
	}
	return err
}

func (v *visit) drawOrder(status int, page views.OrderDetails) (err error) {
	if page.Order, err = v.Store.OrderOf(v.ctx, v.customer(), orderID(v.c)); err != nil {
		return err
	}
	if page.Catalogue, err = v.Store.Catalogue(); err != nil {
		return err
	}
	if page.DuplicateOf != 0 { // the order that was kept may be a stranger's
		if kept, err := v.Store.OrderOf(v.ctx, v.customer(), page.DuplicateOf); err == nil {
			page.Kept = kept.ID
		} else if !errors.Is(err, models.ErrNotFound) {
			return err
		}
	}
	v.view.Here = "/orders/" + page.ID.Number()
	if v.Checkout.Scheme.CartID && page.RequestID != "" {
		v.settleWith(checkout.Ticket{RequestID: page.RequestID}, page.Lines)
	}
	return v.render(status, views.Order(v.view, page))
}

// cancelOrder also serves the checkout's "cancel it and use these details", and then shows that form again.
func cancelOrder(v *visit) error {
	order, err := v.Store.OrderOf(v.ctx, v.customer(), orderID(v.c))
	if err != nil {
		return err
	}
	err = v.Store.Cancel(v.ctx, order.ID, models.ByShopper)
	switch {
	case errors.Is(err, models.ErrShipped) && !v.htmx():
		return v.drawOrder(http.StatusConflict, views.OrderDetails{TooLate: true})
	case err != nil:
		return err
	case !v.form.Has("separate"):
		return v.redirect("/orders/" + order.ID.Number())
	}
	return v.withCheckoutForm(nil, func(v *visit, form *checkoutForm) error {
		form.RepeatOf, form.page.Outcome, form.page.Earlier = 0, views.Replacing, order
		if v.cart.ID != "" {
			v.saveCart(v.cart.Holding(form.Ticket, form.Lines))
		}
		return v.offerCheckout(http.StatusOK, form)
	})
}
