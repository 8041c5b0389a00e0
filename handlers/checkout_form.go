package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"oneorder/internal/checkout"
	"oneorder/models"
	"oneorder/views"
)

// checkoutForm is what was posted, and what to say when it goes back to the shopper.
type checkoutForm struct {
	checkout.Submission
	sealed string // its request_id, if the ticket in it could not be checked
	page   views.CheckoutForm
}

// checkoutAction adapts a handler for one of the form's buttons. Unlike page, it answers even a
// failing database with the form, so that nothing typed is lost.
func (s *server) checkoutAction(handle func(*visit, *checkoutForm) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		v := s.newVisit(c)
		if err := v.readForm(); err != nil {
			return err
		}
		return v.withCheckoutForm(v.identify(), handle)
	}
}

// withCheckoutForm calls handle only for a form that this shop signed for this customer.
func (v *visit) withCheckoutForm(err error, handle func(*visit, *checkoutForm) error) error {
	v.view.Here = "/checkout"
	form, genuine := v.readCheckoutForm()
	if err == nil && genuine {
		genuine, err = v.Store.Owns(v.ctx, v.customer(), form.Shopper)
	}
	if err != nil {
		return v.drawUnknown(form, err)
	} else if genuine {
		form.sealed = ""
		return handle(v, form)
	}
	if form.page.News, err = v.settle(); err != nil {
		return v.drawUnknown(form, err)
	}
	v.saveCartLines(v.cart.Lines)
	form.Ticket, form.sealed, form.RepeatOf = v.Checkout.TicketFor(v.cart, v.Clock.Now()), "", 0
	form.page.Outcome = views.Foreign
	return v.offerCheckout(http.StatusBadRequest, form)
}

func (v *visit) readCheckoutForm() (form *checkoutForm, genuine bool) {
	field := v.form.Get
	form = &checkoutForm{sealed: field("request_id")}
	repeatOf := field("repeat_of")
	if separate := field("separate"); separate != "" { // only its own buttons send this
		repeatOf, form.sealed, _ = strings.Cut(separate, " ")
	}
	form.Ticket, genuine = checkout.OpenTicket(v.signer, form.sealed)
	form.Customer = v.customer()
	form.RepeatOf, _ = models.ParseNumber(repeatOf)
	// The lines need no signature: the writer checks their total against today's prices.
	form.Lines, _ = models.ParseLines(field("lines"))
	form.ShownCents = new(form.Lines.TotalCents())
	form.Delivery = models.Delivery{
		Name: field("name"), Phone: field("phone"), Country: field("country"),
		Address: field("address"), Postcode: field("postcode"), Note: field("note"),
	}
	return form, genuine
}

// offerCheckout shows a form whose ID is unspent, and so stores that ID.
func (v *visit) offerCheckout(status int, form *checkoutForm) error {
	v.Checkout.Show(v.ctx, form.Ticket)
	return v.drawCheckout(status, form)
}

func (v *visit) drawUnknown(form *checkoutForm, err error) error {
	form.page.Outcome = checkout.Unknown
	return v.drawCheckout(v.fail(v.c, err).status, form)
}

func (v *visit) drawCheckout(status int, form *checkoutForm) error {
	page := form.page
	if page.RequestID = form.sealed; page.RequestID == "" {
		page.RequestID = form.Seal(v.signer)
	}
	page.Lines, page.Delivery, page.RepeatOf = form.Lines, form.Delivery, form.RepeatOf
	if page.Catalogue = v.Store.LastCatalogue(); len(page.Catalogue.Products) == 0 {
		_, _ = v.Store.Catalogue() // this instance has only just started
		page.Catalogue = v.Store.LastCatalogue()
	}
	if !v.Checkout.Scheme.CartID {
		v.allowCaching()
	}
	if v.htmx() {
		v.swap("#page")
	}
	return v.render(status, views.Checkout(v.view, page))
}
