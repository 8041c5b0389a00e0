package handlers

import (
	"net/http"
	"slices"

	"oneorder/internal/checkout"
	"oneorder/models"
	"oneorder/models/desk"
	"oneorder/views"
)

// This file serves the checkout's buttons that never order anything.

// keepFirstOrder is the answer "no" to the question about a look-alike.
func (v *visit) keepFirstOrder(form *checkoutForm) error {
	first, err := v.Store.OrderOf(v.ctx, v.customer(), form.Press.LookAlike)
	if err != nil {
		return err
	}
	if first, _, err = v.successorsOf(first); err != nil {
		return err
	}
	cancelled, declined := first.Status == models.StatusCancelled, false
	if !cancelled {
		// The cart gets its next ID, so a "yes" that is still on its way orders nothing.
		err := v.changeCart(func(cart *models.Cart) {
			if cart.ID == form.RequestID || !v.Checkout.Scheme.CartID {
				cart.Spend(form.Lines)
				declined = true
			}
		})
		if err != nil {
			return err
		}
	}
	if shown, err := v.showEarlierPress(form); shown || err != nil {
		return err
	}
	if cancelled {
		form.Outcome, form.Press, form.LookAlike = models.FirstCancelled, checkout.Press{}, first.Receipt
		return v.offerCheckout(http.StatusConflict, form)
	}
	if declined {
		v.Desk.Count(desk.Purchase{ID: desk.PurchaseID(form.Press.LookAlike), Facts: desk.KeptFirst, Cents: first.Lines.TotalCents()})
	}
	return v.showNews(views.News{Kind: views.KeptFirst, Order: first.ID})
}

// adjustCheckout cuts the form and the cart down to what is in stock.
func (v *visit) adjustCheckout(form *checkoutForm) (err error) {
	if shown, err := v.showEarlierPress(form); shown || err != nil {
		return err
	}
	if form.Catalogue, err = v.Store.Catalogue(); err != nil {
		return err
	}
	if err := v.changeCart(func(cart *models.Cart) { cart.Lines = form.Catalogue.InStock(cart.Lines) }); err != nil {
		return err
	}
	form.Before, form.Lines = form.Lines, form.Catalogue.Price(form.Catalogue.InStock(form.Lines))
	form.Outcome, form.Press = models.Adjusted, checkout.Press{}
	return v.offerCheckout(http.StatusOK, form)
}

// showEarlierPress guards a button that takes the form for unsent. An earlier press may have ordered
// it and lost its reply; then the shopper must see that order.
func (v *visit) showEarlierPress(form *checkoutForm) (shown bool, err error) {
	order, err := v.Store.Receipt(v.ctx, form.Shopper, form.RequestID)
	if err != nil || order.ID == 0 {
		return false, err
	}
	if order, err = v.Checkout.Latest(v.ctx, form.SignedRequestID, order, ""); err != nil {
		return false, err
	}
	return true, v.showNews(views.News{Kind: views.WentThrough, Order: order.ID})
}

// leaveCheckout keeps the typing with the cart, where the next view of the checkout finds it.
func (v *visit) leaveCheckout(form *checkoutForm, path string) error {
	if form.Problems = checkout.CheckLengths(form.Typing); form.Problems != nil {
		form.Outcome, form.Press = models.Invalid, checkout.Press{}
		return v.drawCheckout(http.StatusUnprocessableEntity, form)
	}
	if ordered, err := v.hasOrdered(form); err != nil {
		return err
	} else if !ordered { // otherwise the typing has ended with its order
		form.KeptUntil = models.Time(v.Clock.Now().Add(checkout.FormLifetime).UnixMilli())
		if err := v.changeCart(func(cart *models.Cart) { cart.Typing = form.Typing }); err != nil {
			return err
		}
	}
	if path == "/signin" {
		path += "?next=/checkout"
	}
	return v.redirect(path)
}

func (v *visit) hasOrdered(form *checkoutForm) (bool, error) {
	order, err := v.Store.Receipt(v.ctx, form.Shopper, form.RequestID)
	return order.ID != 0 && v.Checkout.Scheme.CartID, err
}

// switchLanguage redirects if the cart brings the very same form back, so that Back has no POST to repeat.
func (v *visit) switchLanguage(form *checkoutForm) error {
	form.Press = checkout.Press{}
	ordered, err := v.hasOrdered(form)
	if err != nil {
		return err
	} else if ordered { // sending it again can only show that order, or say that it was not changed
		return v.submitCheckout(form)
	}
	if form.Catalogue, err = v.Store.Catalogue(); err != nil {
		return err
	}
	if err := v.readCart(); err != nil {
		return err
	}
	if form.RequestID == v.cart.ID && slices.Equal(form.Lines, form.Catalogue.Price(v.cart.Lines)) {
		return v.leaveCheckout(form, "/checkout")
	}
	return v.drawCheckout(http.StatusOK, form)
}
