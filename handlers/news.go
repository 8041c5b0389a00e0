package handlers

import (
	"oneorder/models"
	"oneorder/views"
)

// showNews redirects to an order. The news travels in a cookie, so the URL stays the order's own.
func (v *visit) showNews(news views.News) error {
	v.setCookie(newsCookie, v.signer.Seal("news", string(news.Kind), news.Order.Number(), news.PayFailure))
	v.renewCookie() // it is a guest's only way back to the order
	return v.redirect(views.OrderPath(news.Order))
}

// newsOf returns what showNews left about an order. It stays until forgetNews, so that a reload
// still confirms the order while the database is away.
func (v *visit) newsOf(order models.OrderID) views.News {
	fields, ok := v.signer.Open("news", v.cookie(newsCookie), 3)
	if !ok || fields[1] != order.Number() {
		return views.News{}
	}
	return views.News{Kind: views.NewsKind(fields[0]), Order: order, PayFailure: fields[2]}
}

func (v *visit) forgetNews() { v.setCookie(newsCookie, "") }

// unseenOrder returns, once, a recent order from the cart that this browser has not been shown. After
// a lost reply it explains why the cart is empty. The textbook schemes have no such help.
func (v *visit) unseenOrder() (models.Order, error) {
	if !v.Checkout.Scheme.CartID || !v.see(v.cart.LastOrder) {
		return models.Order{}, nil
	}
	order, err := v.Store.Order(v.ctx, v.cart.LastOrder)
	if err != nil || !order.Standing() || v.Clock.Now().Sub(order.PlacedAt.UTC()) > models.LookAlikeWindow {
		return models.Order{}, err
	}
	return order, nil
}

// see notes that the browser is being shown the cart's last order, and reports whether that is new to it.
func (v *visit) see(order models.OrderID) bool {
	if order == 0 || order != v.cart.LastOrder || v.cookie(seenCookie) == order.Number() {
		return false
	}
	v.setCookie(seenCookie, order.Number())
	return true
}
