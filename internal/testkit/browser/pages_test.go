//go:build integration

package browser

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
	"oneorder/views"
)

var shots = flag.String("shots", "", "a folder in which to keep a screenshot of every page and state")

func TestEveryPageAndStateIsAccessibleAndFitsItsScreen(t *testing.T) {
	axe, err := os.ReadFile("../../../.tools/axe.min.js")
	require.NoError(t, err, "task axe fetches it")
	for _, look := range []struct {
		name, language, colours string
		width                   int64
	}{{"wide", "en", "light", 1280}, {"narrow", "zh-CN", "dark", 320}, {"narrow-en", "en", "light", 320}} {
		t.Run(look.name, func(t *testing.T) {
			shop, b := startInShell(t, shoptest.WithLab(t))
			b.colours(look.colours)
			b.do(chromedp.EmulateViewport(look.width, 800))
			b.open("/?lang=" + look.language)
			tour(shop, b, func(name string) {
				b.age(time.Second) // A button is paler until it takes presses.
				assert.LessOrEqual(t, b.eval[int64]("document.documentElement.scrollWidth"), look.width, name)
				assert.NotContains(t, b.eval[string]("document.body.textContent"), views.Missing, name)
				if look.name != "narrow-en" { // axe has seen that language and those colours
					b.run("%s", axe)
					assert.Empty(t, violations(b), name)
				}
				if *shots != "" {
					b.screenshot(filepath.Join(*shots, look.name+"-"+name+".png"), chromedp.FullScreenshot(100))
				}
			})
			b.run("%s; document.querySelector('main').append(new Image(9, 9))", axe)
			assert.Len(t, violations(b), 1, "axe must notice a picture with no text")
		})
	}
}

func violations(b tab) []string {
	return b.eval[[]string](`axe.run({iframes: false}).then(r =>
		r.violations.map(v => v.id + ": " + v.nodes.slice(0, 3).map(n => n.html.slice(0, 150))))`)
}

// tour calls inspect on each page, in each of its states.
func tour(shop *shoptest.Shop, b tab, inspect func(name string)) {
	visit := func(name, path string) { b.open(path); inspect(name) }
	press := func(name, button, result string) { b.clickAfterReading(button); b.see(result); inspect(name) }
	submit := func(outcome string) { press("checkout-"+outcome, placeButton, "[data-outcome="+outcome+"]") }

	visit("catalogue", "/")
	visit("product", "/products/radio")
	visit("cart-empty", "/cart")
	visit("orders-empty", "/orders")
	visit("not-found", "/nothing")
	visit("sign-up", "/signup")
	press("sign-up-invalid", ".actions button", ".notice")
	visit("sign-in", "/signin")

	long := strings.Repeat("W", 100)
	shop.Exec("UPDATE products SET name = ?, name_zh = ?, price_cents = 99999999 WHERE sku = 'clock'", long, strings.Repeat("钟", 100))
	b.fill("mug", "clock")
	visit("cart", "/cart")
	visit("checkout", "/checkout")
	submit("invalid")
	b.fill()
	shop.SetStock("mug", 0)
	submit("sold-out")
	press("checkout-adjusted", choice("adjust"), "[data-outcome=adjusted]")
	shop.SetStock("mug", 9)
	b.fill("mug")
	shop.Exec("UPDATE products SET stock = 9, price_cents = 1900 WHERE sku = 'mug'")
	submit("changed")
	shop.Jump(2 * time.Hour)
	submit("expired")
	shop.OnSave.Set(func(save func() (models.Decision, error)) (models.Decision, error) {
		_, _ = save()
		return models.Decision{}, errors.New("the answer was lost")
	})
	submit("unknown")
	b.set("#name", long)
	b.set("#note", strings.Repeat(long, 3))
	submit("edited")
	b.set("#phone", "123")
	press("checkout-replace-invalid", choice("replace"), "[data-outcome=invalid]")
	b.set("#phone", shopper.Sample().Phone)
	onNextPost(shop, loseRequest)
	press("checkout-replace-unconfirmed", choice("replace"), "#unconfirmed")
	gate := shop.HoldSave()
	press("checkout-slow", choice("replace"), ".progress span")
	gate.Open()
	b.see("[data-news]")
	inspect("order")
	visit("order-replaced", views.OrderPath(1))
	b.order("mug", "clock")
	b.fill("mug", "clock")
	submit("ask")
	onNextPost(shop, loseRequest)
	press("checkout-keep-unconfirmed", choice("keep"), "#unconfirmed")
	press("order-kept", choice("keep"), "[data-news=kept-first]")
	press("order-cancel", cancelLink, ".confirm")
	b.fill("mug", "clock")
	submit("ask")
	b.postUnseen(views.OrderPath(3) + "/cancel")
	press("checkout-first-cancelled", choice("keep"), "[data-outcome=first-cancelled]")
	shop.Exec("UPDATE carts SET id = 'another'")
	submit("stale")
	b.run("checkout().request_id.value = 'forged'")
	submit("foreign")
	b.order()
	visit("orders", "/orders")

	shop.Check()
	b.signInAsStaff(shop)
	inspect("desk")
	visit("desk-case", "/desk/cases/1")
	visit("desk-orders", "/desk/orders")
	visit("desk-no-orders", "/desk/orders?q=nobody")
	visit("desk-order", views.DeskOrderPath(2))
	press("desk-cancel", cancelLink, ".confirm")
	press("desk-cancel-refused", cancelButton, "#reason-error")
	visit("desk-products", "/desk/products")
	visit("desk-product", "/desk/products/clock")
	tourOfDeskStates(shop, b, inspect)

	visit("lab", "/lab")
	visit("lab-predict", "/lab/lesson/lock")
	visit("lab-result", "/lab/lesson/lock?guess=ok")
	for _, name := range []string{"interview", "exercises"} {
		b.open("/lab/lesson/" + name)
		b.run("document.querySelectorAll('details').forEach(folded => folded.open = true)")
		inspect("lab-" + name)
	}
	b.open("/lab/grid")
	b.gridIsFull()
	inspect("lab-grid")
	visit("lab-timeline", "/lab/runs/token-lock/late-lock")
	visit("lab-timelines", "/lab/runs/hash-lock/lost-response?beside=layered")
	visit("lab-scheme", "/lab/schemes/hash-lock")
	visit("lab-choice", "/lab/hand")
	press("lab-bench", "[value=token]", "iframe")
}

// tourOfDeskStates begins on a product's form, and ends signed out.
func tourOfDeskStates(shop *shoptest.Shop, b tab, inspect func(name string)) {
	visit := func(name, path string) { b.open(path); inspect(name) }
	press := func(name, button string) { b.press(button); inspect(name) }

	b.set("#price", "0")
	press("desk-product-free", "form.slim button")
	press("desk-products-hidden", ".visibility button")
	visit("desk-product-hidden", "/desk/products/clock")
	visit("desk-not-found", "/desk/nothing")

	shop.Exec("UPDATE cases SET verdict = 'distinct'")
	shop.Exec("DELETE FROM matches")
	shop.Exec("INSERT INTO tallies (day, name, count, cents) VALUES (1, 'stopped-receipt', 10, 68000)")
	visit("desk-empty", "/desk")
	press("desk-samples", ".samples button")
	visit("desk-case-of-several", views.CasePath(models.CaseID(shop.Int("SELECT case_id FROM matches GROUP BY 1 ORDER BY count(*) DESC, 1 DESC"))))
	b.run("document.querySelectorAll('[name=keep]').forEach((box, i) => box.checked = i === 1)")
	press("desk-decision", ".actions button")
	press("desk-decided", "[name=confirm]")
	visit("desk-letting-keep", views.DeskOrderPath(models.OrderID(shop.Int("SELECT id FROM orders WHERE status = 'shipped' AND duplicate_of <> 0")))+"/keep")
	b.open("/desk/orders?list=ship&after=" + models.OrderID(1).Number())
	press("desk-shipped", "[name=from_list]")

	shop.Exec("DELETE FROM sign_ins")
	press("staff-sign-in-stopped", "[name=from_list]")
}
