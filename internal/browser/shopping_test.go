//go:build integration

package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/app"
	"oneorder/internal/shopper"
	"oneorder/internal/shoptest"
)

func start(t *testing.T, changes ...func(*app.Settings)) (*shoptest.Shop, tab) {
	shop := shoptest.Start(t, changes...)
	return shop, newTab(t, shop.URL)
}

const placeButton = ".choices button:not([hidden])"

// fill leaves the checkout open, with one of each product and the sample details.
func (b tab) fill(skus ...string) {
	for _, sku := range skus {
		b.open("/products/" + sku)
		b.click("form.row button")
		b.see(".cart")
	}
	b.open("/checkout")
	sample := shopper.Sample()
	for field, value := range map[string]string{"#name": sample.Name, "#country": sample.Country, "#phone": sample.Phone, "#address": sample.Address} {
		b.set(field, value)
	}
}

func (b tab) order(skus ...string) {
	b.fill(skus...)
	b.click(placeButton)
	b.see("[data-news=placed]")
}

func (b tab) signIn(email, password string) {
	b.open("/signin")
	b.set("#email", email)
	b.set("#password", password)
	b.click(".actions button")
	b.see(".overview")
}

func (b tab) grey() bool { return eval[bool](b, "document.querySelector(%q).disabled", placeButton) }

func (b tab) assertFocusOn(selector string) {
	b.t.Helper()
	b.until("document.activeElement.matches(%q)", selector)
	assert.False(b.t, b.grey())
}
