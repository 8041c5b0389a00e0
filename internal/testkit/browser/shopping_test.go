//go:build integration

package browser

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
)

func start(t *testing.T, changes ...func(*app.Settings)) (*shoptest.Shop, tab) {
	shop := shoptest.Start(t, changes...)
	return shop, newTab(t, shop.URL)
}

func startInShell(t *testing.T, changes ...func(*app.Settings)) (*shoptest.Shop, tab) {
	shop := shoptest.Start(t, changes...)
	return shop, newShellTab(t, shop.URL)
}

const (
	addButton     = "form.row button"
	placeButton   = ".choices button:not([name])"
	editButton    = "main [name=go][value='/cart']"
	checkOut      = "#cart [name=go][value='/checkout']"
	accountButton = ".actions button"
	signOutButton = "form[action$='/signout'] button"
	cancelLink    = "a[href$='/cancel']"
	cancelButton  = "form[action$='/cancel'] button"

	email, password = "shopper@example.com", "a long enough password"
	otherAddress    = "23 High St, Flat 7"
)

// choice selects the checkout's button that gives one consent.
func choice(name string) string { return ".choices [name=" + name + "]" }

// press clicks as someone who has read the page for a second, and waits for the answer.
func (b tab) press(selector string) {
	b.t.Helper()
	b.see(selector)
	b.answered(func() { b.clickAfterReading(selector) })
}

func (b tab) clickAfterReading(selector string) {
	b.t.Helper()
	b.age(time.Second)
	b.click(selector)
}

func (b tab) back() {
	b.t.Helper()
	b.answered(func() {
		_, _ = b.driver.evaluate("history.back()") // The page may be gone before it can reply.
	})
}

// add leaves the cart open, with one more of each product.
func (b tab) add(skus ...string) {
	b.t.Helper()
	for _, sku := range skus {
		b.open("/products/" + sku)
		b.press(addButton)
	}
}

// fill leaves the checkout open, with one of each product and the sample details.
func (b tab) fill(skus ...string) {
	b.t.Helper()
	b.add(skus...)
	b.open("/checkout")
	b.fillDetails()
}

func (b tab) fillDetails() {
	b.t.Helper()
	sample := shopper.Sample()
	for field, value := range map[string]string{"#name": sample.Name, "#country": sample.Country, "#phone": sample.Phone, "#address": sample.Address} {
		b.set(field, value)
	}
}

func (b tab) order(skus ...string) {
	b.t.Helper()
	b.fill(skus...)
	b.press(placeButton)
	b.see("[data-news=placed]")
}

// submit presses "Place order", and expects the form to come back with an outcome.
func (b tab) submit(outcome string) {
	b.t.Helper()
	b.press(placeButton)
	b.see("[data-outcome=" + outcome + "]")
}

func (b tab) fillAccount(email, password string) {
	b.t.Helper()
	b.set("#email", email)
	b.set("#password", password)
}

func (b tab) signUp() {
	b.t.Helper()
	b.open("/signup")
	b.fillAccount(email, password)
	b.press(accountButton)
}

func (b tab) signInAsStaff(shop *shoptest.Shop) {
	b.t.Helper()
	password, err := shop.Accounts.AddStaff(b.t.Context(), "agent@example.com")
	require.NoError(b.t, err)
	b.open("/signin")
	b.fillAccount("agent@example.com", password)
	b.press(accountButton)
	b.see(".overview")
}

func (b tab) grey() bool {
	b.t.Helper()
	return b.eval[bool]("%s[0].disabled", shown(".choices button"))
}

func (b tab) assertFocusOn(selector string) {
	b.t.Helper()
	b.until("document.activeElement.matches(%q)", selector)
	assert.False(b.t, b.grey())
}

// scene is a shop, a tab, and the goods that its shopper wants. Its methods bring the checkout into one state each.
type scene struct {
	tab
	shop  *shoptest.Shop
	goods []string // The first is always the mug.
}

// withAndWithoutScript runs a case twice in Chromium, each time in a new shop.
func withAndWithoutScript(t *testing.T, test func(scene)) {
	for _, client := range clients[:2] {
		t.Run(client.name, func(t *testing.T) {
			t.Parallel()
			shop, b := start(t)
			client.setUp(b)
			test(scene{b, shop, []string{"mug"}})
		})
	}
}

func (s scene) atCheckout() { s.fill(s.goods...) }

// beforeQuestion fills the checkout with what has just been ordered.
func (s scene) beforeQuestion() {
	s.order(s.goods...)
	s.atCheckout()
}

func (s scene) atQuestion() {
	s.beforeQuestion()
	s.submit("ask")
}

func (s scene) beforeNewPrice() {
	s.atCheckout()
	s.shop.Exec("UPDATE products SET price_cents = 9900 WHERE sku = 'mug'")
}

// beforeShortage asks for two mugs, of which one is left.
func (s scene) beforeShortage() {
	s.add("mug")
	s.atCheckout()
	s.shop.SetStock("mug", 1)
}

func (s scene) atShortage() {
	s.beforeShortage()
	s.submit("sold-out")
}

// beforeCorrection changes the address in a form that has been ordered without this tab's knowledge.
func (s scene) beforeCorrection() {
	s.atCheckout()
	s.postUnseen("/checkout")
	require.Equal(s.t, 1, s.shop.Orders())
	s.set("#address", otherAddress)
}

// postUnseen sends the open checkout's fields as another tab would, and leaves this page as it is.
func (b tab) postUnseen(path string) {
	b.t.Helper()
	// A blocking request also works on a page that runs no scripts.
	b.run(`const request = new XMLHttpRequest();
		request.open("POST", %q, false);
		request.send(new URLSearchParams(new FormData(document.forms.checkout)))`, path)
}

func (s scene) atCorrection() {
	s.beforeCorrection()
	s.submit("edited")
}

// rows joins the values in a query's one column.
func rows(shop *shoptest.Shop, query string) string { return strings.Join(shop.Strings(query), " ") }

const (
	statuses  = "SELECT status FROM orders ORDER BY id"
	cartLines = "SELECT replace(replace(lines, ':0', ''), '|', ' ') FROM carts WHERE lines <> ''" // Such as "lamp:1 mug:2".
)
