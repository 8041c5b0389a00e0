package handlers

import (
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"oneorder/internal/checkout"
	"oneorder/models"
	"oneorder/views"
)

// checkoutForm is the form as it was posted, and then as it goes back to the shopper.
type checkoutForm struct {
	checkout.SignedRequestID
	views.CheckoutForm
}

// postCheckout serves every button of the form. Unlike page, it answers even a failing database with
// the form, so that nothing typed is lost and the same button can be pressed again.
func (s *server) postCheckout(c echo.Context) error {
	v := s.newVisit(c)
	if err := v.readForm(); err != nil {
		return err
	}
	return v.answerCheckout(v.identify())
}

func (v *visit) answerCheckout(identifyErr error) error {
	v.view.Here = "/checkout"
	posted, err := v.readCheckoutForm()
	if errors.Is(err, errForeignForm) {
		return v.drawForeign()
	} else if err != nil {
		return err
	}
	if err = identifyErr; err == nil {
		err = v.press(new(posted))
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errForeignForm), errors.Is(err, models.ErrNotFound):
		return v.drawForeign()
	}
	posted.Outcome = models.Unknown
	return v.drawCheckout(v.fail(v.c, err).status, &posted)
}

// press acts only on a form that this shop signed for this customer.
func (v *visit) press(form *checkoutForm) error {
	if owns, err := v.Store.Owns(v.ctx, v.customer(), form.Shopper); err != nil {
		return err
	} else if !owns {
		return errForeignForm
	}
	switch form.Press.Button {
	case checkout.Keep:
		return v.keepFirstOrder(form)
	case checkout.Adjust:
		return v.adjustCheckout(form)
	case checkout.Leave:
		return v.leaveCheckout(form, localPath(form.Press.To, "/cart"))
	case checkout.Language:
		return v.switchLanguage(form)
	}
	return v.submitCheckout(form)
}

var errForeignForm = errors.New("the form was not made for this customer")

// longestLines is ample for 50 lines, each with the longest SKU and the highest price.
const longestLines = 8 << 10

func (v *visit) readCheckoutForm() (form checkoutForm, err error) {
	field := v.form.Get
	if lines := field("lines"); len(lines) > longestLines || strings.Count(lines, "|") >= models.MaxLines {
		return form, errTooManyLines
	}
	var signed bool
	if form.SignedRequestID, signed = checkout.OpenRequestID(v.signer, field("request_id")); !signed {
		return form, errForeignForm
	}
	// The lines need no signature: the writer checks them against today's prices.
	form.Lines, _ = models.ParseLines(field("lines"))
	form.Press = checkout.ReadPress(v.form)
	form.Typing = models.Typing{
		Name: field("name"), Phone: field("phone"), Country: field("country"),
		Address: field("address"), Postcode: field("postcode"), Note: field("note"),
		District: field("district"), City: field("city"), Region: field("region"), Payment: field("payment"),
	}
	return form, nil
}

// drawForeign shows neither the goods nor the typing, which may be another person's, and so offers nothing to send.
func (v *visit) drawForeign() error {
	_ = v.readCart() // it is only for the count in the header
	v.swap("#page")
	return v.render(http.StatusBadRequest, views.ForeignCheckout(v.view))
}

// offerCheckout shows a form whose ID is unspent, and so stores that ID.
func (v *visit) offerCheckout(status int, form *checkoutForm) error {
	if form.Press.Corrects == 0 {
		v.Checkout.Show(v.ctx, form.SignedRequestID)
	}
	return v.drawCheckout(status, form)
}

func (v *visit) drawCheckout(status int, form *checkoutForm) error {
	form.ID, form.SignedID = form.RequestID, form.Seal(v.signer)
	if form.Outcome != models.Unknown {
		_ = v.readCart() // it is only for the count in the header
	}
	if form.Catalogue == nil {
		form.Catalogue = v.Store.LastCatalogue()
	}
	if !v.Checkout.Scheme.Redirects {
		v.allowCaching()
	}
	v.swap("#page")
	return v.render(status, views.Checkout(v.view, form.CheckoutForm))
}

// allowCaching lets Back show the page as it was, with its old request ID, as textbook shops do.
func (v *visit) allowCaching() {
	v.c.Response().Header().Set(echo.HeaderCacheControl, "private, no-cache")
}

// postFormat3Button serves "No" and "Take what is left" on a page of format 3, where each had a path of its own.
func (s *server) postFormat3Button(button checkout.Button) echo.HandlerFunc {
	return s.page(func(v *visit) error {
		v.form.Set(string(button), v.form.Get("repeat_of"))
		return v.answerCheckout(nil)
	})
}
