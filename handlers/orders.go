package handlers

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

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
	payments, err := v.paymentsOf(page.Orders...)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, views.Orders(v.view, page, catalogue, payments))
}

// showOrder is not behind page, because a failure just after an order's commit must not look like that order's failure.
func (s *server) showOrder(c echo.Context) error {
	v := s.newVisit(c)
	news := v.newsOf(orderID(c))
	err := v.identifyWithCart()
	if err == nil {
		err = v.drawOrder(http.StatusOK, views.OrderDetails{News: news})
	}
	if err != nil && news.Order != 0 && !errors.Is(err, models.ErrNotFound) {
		v.explain(c, err)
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
	if page.Money, err = v.paymentOf(page.Order); err != nil {
		return err
	}
	if page.Payment.ByCard() && page.Status == models.StatusCancelled {
		history, err := v.Desk.History(v.ctx, page.Order)
		if err != nil {
			return err
		}
		page.Expired = slices.ContainsFunc(history, func(e models.OrderEvent) bool { return e.Action == models.ActionExpired })
	}
	if page.DuplicateOf != 0 {
		own, last, err := v.successorsOf(page.Order)
		if err != nil {
			return err
		}
		page.KeptGone = !last.Standing()
		if own.Standing() {
			page.Kept = own.ID
		}
	}
	if page.News.Kind != "" {
		v.forgetNews()
	}
	v.view.Here = views.OrderPath(page.ID)
	v.see(page.ID)
	return v.render(status, views.Order(v.view, page))
}

// successorsOf follows an order to the one that replaced it or was kept in its place, and on from there.
// It returns the end of that chain, and the last order before the chain passes to another customer.
func (v *visit) successorsOf(order models.Order) (own, last models.Order, err error) {
	own, last = order, order
	for owns := true; last.ReplacedBy != 0 || last.DuplicateOf != 0; {
		if last, err = v.Store.Order(v.ctx, cmp.Or(last.ReplacedBy, last.DuplicateOf)); err != nil {
			return own, last, err
		}
		if !owns {
			continue
		}
		if owns, err = v.Store.Owns(v.ctx, v.customer(), last.ShopperID); err != nil {
			return own, last, err
		} else if owns {
			own = last
		}
	}
	return own, last, nil
}

func confirmCancelling(v *visit) error {
	order, err := v.Store.OrderOf(v.ctx, v.customer(), orderID(v.c))
	if err != nil {
		return err
	}
	if order.Status != models.StatusPlaced { // the order's own page shows why
		return v.redirect(views.OrderPath(order.ID))
	}
	catalogue, err := v.Store.Catalogue()
	if err != nil {
		return err
	}
	payment, err := v.paymentOf(order)
	if err != nil {
		return err
	}
	v.view.Here = views.OrderPath(order.ID) + "/cancel"
	return v.render(http.StatusOK, views.Cancelling(v.view, order, catalogue, payment))
}

func cancelOrder(v *visit) error {
	if v.form.Has("separate") { // "Replace" on a checkout page of format 3, which must not only cancel
		return v.answerCheckout(nil)
	}
	order, err := v.Store.OrderOf(v.ctx, v.customer(), orderID(v.c))
	if err != nil {
		return err
	}
	err = v.Orders.Cancel(v.ctx, order.ID, models.ByShopper, "")
	if errors.Is(err, models.ErrShipped) {
		return v.drawOrder(http.StatusConflict, views.OrderDetails{TooLate: true})
	} else if err != nil {
		return err
	}
	v.renewCookie() // so that Back does not show the order as it stood
	return v.redirect(views.OrderPath(order.ID))
}
