//go:build integration

package browser

import (
	"slices"

	"oneorder/views"
)

// button is one button that changes something, in one state of its page.
type button struct {
	name     string
	prepare  func(scene) // leaves the button's page open
	selector string
	// After one press, the query's rows read want.
	query, want string
	costly      bool // A stray tap on its answer would cost someone money.
}

func allButtons() []button {
	return slices.Concat(cartButtons(), checkoutButtons(), accountButtons(), deskButtons())
}

func cartButtons() []button {
	threeLines := func(s scene) { s.add("lamp", "mug", "tote") }
	typed := func(s scene) {
		threeLines(s)
		s.set("#quantity-1", "3")
	}
	return []button{
		{name: "add from the shelf", prepare: func(s scene) { s.add("lamp"); s.open("/") },
			selector: "form:has([value=mug]) button", query: cartLines, want: "lamp:1 mug:1"},
		{name: "add from the product's page", prepare: func(s scene) { s.add("lamp"); s.open("/products/mug") },
			selector: addButton, query: cartLines, want: "lamp:1 mug:1"},
		{name: "update", prepare: typed, selector: "#cart li:nth-child(2) button:not([name])", query: cartLines, want: "lamp:1 mug:3 tote:1"},
		{name: "remove", prepare: threeLines, selector: "[name=remove][value=mug]", query: cartLines, want: "lamp:1 tote:1"},
		{name: "check out", prepare: typed, selector: checkOut, query: cartLines, want: "lamp:1 mug:3 tote:1"},
	}
}

func checkoutButtons() []button {
	atOrder := func(s scene) { s.order(s.goods...) }
	const mugs = "SELECT quantity || ':' || price_cents FROM order_lines WHERE sku = 'mug'"
	return []button{
		{"place", scene.atCheckout, placeButton, statuses, "placed", true},
		{"place, and be asked", scene.beforeQuestion, placeButton, statuses, "placed", true},
		{"place at an old price", scene.beforeNewPrice, placeButton, statuses, "", true},
		{"place at the new price", func(s scene) { s.beforeNewPrice(); s.submit("changed") }, placeButton, mugs, "1:9900", false},
		{"place too many", scene.beforeShortage, placeButton, statuses, "", false},
		{"place a correction", scene.beforeCorrection, placeButton, statuses, "placed", false},
		{"again", scene.atQuestion, choice("again"), statuses, "placed placed", false},
		{"keep", scene.atQuestion, choice("keep"), statuses, "placed", false},
		{"replace", scene.atCorrection, choice("replace"), statuses, "cancelled placed", false},
		{"separate", scene.atCorrection, choice("separate"), statuses, "placed placed", false},
		{"adjust", scene.atShortage, choice("adjust"), statuses, "", false},
		{"edit", scene.atCheckout, editButton, statuses, "", false},
		{"ask to cancel", atOrder, cancelLink, statuses, "placed", false},
		{"cancel", func(s scene) { atOrder(s); s.press(cancelLink) }, cancelButton, statuses, "cancelled", false},
	}
}

func accountButtons() []button {
	form := func(path string) func(scene) {
		return func(s scene) {
			s.open(path)
			s.fillAccount(email, password)
		}
	}
	registered := func(s scene) {
		s.shop.Browser().Post("/signup", "email", email, "password", password)
		s.shop.Exec("DELETE FROM sign_ins")
		s.add("mug")
		form("/signin?next=/checkout")(s)
	}
	const signedIn = "SELECT DISTINCT email FROM accounts JOIN sign_ins ON account_id = id"
	return []button{
		{name: "sign up", prepare: form("/signup"), selector: accountButton, query: signedIn, want: email},
		{name: "sign in", prepare: registered, selector: accountButton, query: signedIn, want: email},
		{name: "sign out", prepare: scene.signUp, selector: signOutButton, query: signedIn, want: ""},
	}
}

// atDesk has other guests order one product each, and opens a page of the desk. Equal products make a case.
func atDesk(path string, skus ...string) func(scene) {
	return func(s scene) {
		for _, sku := range skus {
			guest := s.shop.Browser()
			guest.Place(guest.Fill(sku))
		}
		s.shop.Check()
		s.signInAsStaff(s.shop)
		s.open(path)
	}
}

func deskButtons() []button {
	atOrder, atCase := atDesk(views.DeskOrderPath(1), "mug", "lamp"), atDesk(views.CasePath(1), "mug", "mug", "lamp", "lamp")
	atReturn := func(s scene) {
		atOrder(s)
		s.shop.Exec("UPDATE orders SET status = 'shipped', duplicate_of = 2 WHERE id = 1")
		s.open(views.DeskOrderPath(1))
	}
	atCancelling := func(s scene) {
		atOrder(s)
		s.press(cancelLink)
		s.set("#reason", "Asked by phone")
	}
	atConfirmation := func(s scene) { atCase(s); s.press(".actions button") }
	atLink := func(s scene) {
		atOrder(s)
		s.set("#other", rows(s.shop, "SELECT number FROM orders WHERE id = 2"))
	}
	atNewProduct := func(s scene) {
		atDesk("/desk/products")(s)
		for field, value := range map[string]string{"#sku": "vase", "#name_en": "Vase", "#price": "12", "#stock": "7"} {
			s.set(field, value)
		}
	}
	atProduct := func(s scene) {
		atDesk("/desk/products/mug")(s)
		s.set("#stock", "410")
	}
	atHiddenProduct := func(s scene) {
		s.shop.Exec("UPDATE products SET hidden = TRUE WHERE sku = 'mug'")
		atProduct(s)
	}
	atZeroPrice := func(s scene) {
		atProduct(s)
		s.set("#price", "0")
	}
	const hidden, free = "SELECT sku FROM products WHERE hidden", "SELECT stock FROM products WHERE price_cents = 0"
	const shipped, verdicts = "SELECT count(*) FROM orders WHERE status = 'shipped'", "SELECT id FROM cases WHERE verdict <> ''"
	return []button{
		{"ship from the list", atDesk("/desk/orders?list=ship", "mug", "lamp", "tote", "bowl"), "tr:nth-child(2) button", shipped, "1", true},
		{"ship", atOrder, "form[action$='/ship'] button", statuses, "shipped placed", false},
		{"ask to cancel at the desk", atOrder, cancelLink, statuses, "placed placed", false},
		{"cancel at the desk", atCancelling, cancelButton, statuses, "cancelled placed", false},
		{"return", atReturn, "form[action$='/return'] button", statuses, "returned placed", false},
		{"link", atLink, "form[action$='/link'] button", "SELECT verdict = '' FROM cases", "1", false},
		{"let the shopper keep it", func(s scene) { atReturn(s); s.press("a[href$='/keep']") }, ".confirm button", "SELECT max(duplicate_of) FROM orders", "0", false},
		{"keep the ticked, and be asked", atCase, ".actions button", statuses, "placed placed placed placed", true},
		{"confirm a decision", atConfirmation, "[name=confirm]", statuses, "placed cancelled placed placed", false},
		{"change the ticks", atConfirmation, "[name=change]", statuses, "placed placed placed placed", true},
		{"not duplicates", atCase, "[name=distinct]", verdicts, "1", false},
		{"add a product", atNewProduct, "form.card button", "SELECT stock FROM products WHERE sku = 'vase'", "7", false},
		{"edit a product", atProduct, "form.slim button", "SELECT stock FROM products WHERE sku = 'mug'", "410", false},
		{"set a price of 0, and be asked", atZeroPrice, "form.slim button", free, "", true},
		{"make it free", func(s scene) { atZeroPrice(s); s.press("form.slim button") }, "[name=free]", free, "410", false},
		{"hide a product", atProduct, ".visibility button", hidden, "mug", false},
		{"show a product", atHiddenProduct, ".visibility button", hidden, "", false},
		{"make sample cases", atDesk("/desk"), ".samples button", "SELECT count(*) FROM orders", "11", false},
	}
}
