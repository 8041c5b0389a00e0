package handlers

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"oneorder/internal/input"
	"oneorder/models"
	"oneorder/views"
)

func showCart(v *visit) error { return v.drawCart(http.StatusOK, views.CartForm{}) }

func (v *visit) drawCart(status int, form views.CartForm) (err error) {
	if form.WentThrough, err = v.unseenOrder(); err != nil {
		return err
	}
	if form.Catalogue, err = v.Store.Catalogue(); err != nil {
		return err
	}
	form.Lines = form.Catalogue.Price(v.cart.Lines)
	gone := v.cart.Lines.Without(form.Lines)
	if len(gone) > 0 {
		if err := v.changeCart(func(cart *models.Cart) { cart.Lines = cart.Lines.Without(gone) }); err != nil {
			return err
		}
		form.Dropped = true
	}
	v.view.Here = "/cart"
	return v.render(status, views.Cart(v.view, form))
}

func addToCart(v *visit) error {
	product, err := v.product(input.Trim(v.form.Get("sku")))
	if err != nil {
		return err
	}
	typed := "1"
	if v.form.Has("quantity") {
		typed = v.form.Get("quantity")
	}
	var problems input.Problems
	if quantity, ok := input.Whole(typed, 1, models.MaxQuantity); ok {
		line := models.Line{SKU: product.SKU, Quantity: quantity}
		press := v.pressOf(line)
		if err := v.changeCart(func(cart *models.Cart) { problems = add(cart, line, press) }); err != nil {
			return err
		}
	} else {
		problems.Add("quantity", input.Malformed, models.MaxQuantity)
	}
	if problems != nil {
		v.view.Here = "/products/" + url.PathEscape(product.SKU)
		return v.render(http.StatusUnprocessableEntity, views.Product(v.view, product, typed, problems))
	}
	v.renewCookie()
	return v.redirect("/cart")
}

// pressOf names a press of "Add to cart" by the view of the page that it came from, and by what it
// adds. So a double click is one press. A request that names no page adds every time.
func (v *visit) pressOf(line models.Line) string {
	if page := v.form.Get("press"); page != "" {
		return v.signer.Signature("press", page+" "+line.SKU+" "+strconv.Itoa(line.Quantity))[:12]
	}
	return ""
}

func add(cart *models.Cart, line models.Line, press string) (problems input.Problems) {
	held := cart.Lines.Of(line.SKU).Quantity
	switch {
	case cart.Pressed(press):
	case held+line.Quantity > models.MaxQuantity:
		problems.Add("quantity", input.TooLong, models.MaxQuantity)
	case held == 0 && len(cart.Lines) >= models.MaxLines:
		problems.Add("lines", input.TooLong, models.MaxLines)
	default:
		cart.Lines = cart.Lines.With(line.SKU, held+line.Quantity)
		cart.Remember(press)
	}
	return problems
}

// updateCart serves every button of the cart, so none of them drops a typed quantity. It adds no line,
// so an old page cannot bring ordered goods back.
func updateCart(v *visit) error {
	changed, refused := v.readQuantities()
	if len(changed) > 0 {
		err := v.changeCart(func(cart *models.Cart) {
			for _, line := range changed {
				if cart.Lines.Of(line.SKU).Quantity > 0 {
					cart.Lines = cart.Lines.With(line.SKU, line.Quantity)
				}
			}
		})
		if err != nil {
			return err
		}
	}
	if len(refused) > 0 {
		return v.drawCart(http.StatusUnprocessableEntity, views.CartForm{Refused: refused})
	}
	return v.redirect(localPath(v.form.Get("go"), "/cart"))
}

// readQuantities leaves out a quantity that is as the page showed it, so that this page does not undo
// what another tab has changed.
func (v *visit) readQuantities() (changed models.Lines, refused []views.TypedQuantity) {
	skus, quantities, shown := v.form["sku"], v.form["quantity"], v.form["shown"]
	for _, line := range v.cart.Lines {
		i := slices.Index(skus, line.SKU)
		switch {
		case v.form.Get("remove") == line.SKU:
			changed = append(changed, models.Line{SKU: line.SKU})
		case i < 0 || i >= len(quantities) || i < len(shown) && quantities[i] == shown[i]:
		default:
			if quantity, ok := input.Whole(quantities[i], 0, models.MaxQuantity); ok {
				changed = append(changed, models.Line{SKU: line.SKU, Quantity: quantity})
			} else {
				refused = append(refused, views.TypedQuantity{SKU: line.SKU, Typed: quantities[i]})
			}
		}
	}
	return changed, refused
}
