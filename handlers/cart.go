package handlers

import (
	"net/http"
	"net/url"

	"oneorder/internal/input"
	"oneorder/models"
	"oneorder/views"
)

// settle comes first in every cart and checkout request: a lost reply leaves a spent ID in the cookie.
func (v *visit) settle() (views.News, error) {
	if v.cart.ID == "" {
		return views.News{}, nil
	}
	cart, order, err := v.Checkout.Settle(v.ctx, v.cart, v.customer().ID)
	if err != nil || order == 0 {
		return views.News{}, err
	}
	v.saveCart(cart)
	return views.News{Kind: views.WentThrough, Order: order}, nil
}

func showCart(v *visit) error {
	news, err := v.settle()
	if err != nil {
		return err
	}
	if left := v.takeNews(); left.Kind == views.WentThrough {
		news = left
	}
	return v.drawCart(http.StatusOK, views.CartForm{News: news})
}

func (v *visit) drawCart(status int, form views.CartForm) (err error) {
	if form.Catalogue, err = v.Store.Catalogue(); err != nil {
		return err
	}
	form.Lines = form.Catalogue.Price(v.cart.Lines)
	if form.Dropped = len(form.Lines) < len(v.cart.Lines); form.Dropped {
		v.saveCartLines(form.Lines)
	}
	return v.render(status, views.Cart(v.view, form))
}

func (v *visit) saveCartLines(lines models.Lines) {
	v.ensureCart()
	cart := v.cart
	cart.Lines = lines
	v.saveCart(cart)
}

func addToCart(v *visit) error {
	product, err := v.product(input.Trim(v.form.Get("sku")))
	if err != nil {
		return err
	}
	news, err := v.settle()
	if err != nil {
		return err
	}
	typed := "1"
	if v.form.Has("quantity") {
		typed = v.form.Get("quantity")
	}
	quantity, ok := input.Whole(typed, 1, models.MaxQuantity)
	quantity += v.cart.Lines.Of(product.SKU).Quantity
	lines := v.cart.Lines.With(product.SKU, quantity)

	var problems input.Problems
	switch {
	case !ok:
		problems.Add("quantity", input.Malformed, models.MaxQuantity)
	case quantity > models.MaxQuantity:
		problems.Add("quantity", input.TooLong, models.MaxQuantity)
	case len(lines) > models.MaxLines:
		problems.Add("lines", input.TooLong, models.MaxLines)
	default:
		v.saveCartLines(lines)
	}
	if news.Order != 0 {
		v.announce(news)
	}
	if problems != nil {
		v.view.Here = "/products/" + url.PathEscape(product.SKU)
		return v.render(http.StatusUnprocessableEntity, views.Product(v.view, product, typed, problems))
	}
	return v.redirect("/cart")
}

// changeCartLine sets a quantity. It adds no line, so an old page cannot bring ordered goods back.
func changeCartLine(v *visit) error {
	news, err := v.settle()
	if err != nil {
		return err
	}
	sku, typed := v.form.Get("sku"), v.form.Get("quantity")
	if v.form.Has("remove") {
		typed = "0"
	}
	if v.cart.Lines.Of(sku).Quantity > 0 {
		quantity, ok := input.Whole(typed, 0, models.MaxQuantity)
		if !ok {
			v.view.Here = "/cart"
			return v.drawCart(http.StatusUnprocessableEntity, views.CartForm{News: news, RefusedSKU: sku, Typed: typed})
		}
		v.saveCartLines(v.cart.Lines.With(sku, quantity))
	}
	if news.Order != 0 {
		v.announce(news)
	}
	return v.redirect("/cart")
}
