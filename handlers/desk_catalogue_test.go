package handlers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

func productForm(agent shoptest.Browser, sku string) shopper.Form {
	return agent.Get("/desk/products/" + sku).Form("form.slim")
}

func TestAHiddenProductCannotBeOrderedButItsOrdersStay(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent, client := shop.Twin().Staff("agent@example.com"), newApp(t, shop)
		buyer, typing, browsing := shop.Browser(), shop.Browser(), shop.Browser()
		ordered, open, edit := buyer.Fill("mug"), typing.Fill("mug", "lamp"), productForm(agent, "mug")
		number, byAPI := buyer.Place(ordered), client.place("key", mug()).Number
		browsing.Fill("mug", "lamp")

		hide := agent.Get("/desk/products/mug").Form(".visibility")
		for range 2 {
			assert.Contains(t, agent.Submit(hide).Words(".lines"), "Speckled mug Hidden")
		}
		assert.Contains(t, agent.Submit(edit.With("stock", "500")).Words(".notice"), "is hidden", "an edit does not show it again")

		assert.NotContains(t, browsing.Get("/").Words(".shelf"), "mug")
		assert.NotContains(t, client.get("/products").Body, "mug")
		assert.Equal(t, http.StatusNotFound, browsing.Get("/products/mug").Status)
		assert.Equal(t, http.StatusNotFound, browsing.Post("/cart", "sku", "mug").Status)
		assert.NotContains(t, browsing.Get("/cart").Words("#cart"), "mug")
		assert.Equal(t, http.StatusUnprocessableEntity, newApp(t, shop).place("key", mug()).Status)
		changed := typing.Submit(open)
		assert.Equal(t, "changed", changed.Outcome())
		assert.Contains(t, changed.Words(".notice"), "Speckled mug")
		assert.Equal(t, 2, shop.Orders())

		shop.DropKeys("*")
		replay := buyer.Submit(ordered)
		assertReplay(t, number, replay)
		assert.Contains(t, replay.Words(".lines"), "Speckled mug")
		assert.Equal(t, byAPI, client.place("key", mug()).Number)

		agent.Submit(agent.Get("/desk/products/mug").Form(".visibility"))
		browsing.Place(browsing.Fill("mug"))
	})
}

func TestAShopWithEveryProductHiddenSaysSo(t *testing.T) {
	shop := shoptest.Start(t)
	shop.Exec("UPDATE products SET hidden = TRUE")
	assert.Contains(t, shop.Browser().Get("/").Words("main"), "Nothing is for sale")
	assert.JSONEq(t, `{"products":[]}`, newApp(t, shop).get("/products").Body)
}

func TestAPriceOfZeroAsksFirst(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent := shop.Staff("agent@example.com")
		const free = "SELECT count(*) FROM products WHERE price_cents = 0"
		added := agent.Get("/desk/products").Form("form.card").With("sku", "vase").With("name_en", "Vase").With("stock", "3")
		for i, form := range []shopper.Form{productForm(agent, "mug"), added} {
			asked := agent.Submit(form.With("price", "0.00"))
			assert.Contains(t, asked.Words(".notice"), "Give this product away?")
			assert.False(t, asked.Find("form:has([name=free]) button").First().Is("[name=free]"), "Enter must not agree")
			agent.Submit(asked.Form("form:has([name=free])"))
			assert.Equal(t, i, shop.Int(free))
			for range 2 {
				assert.Contains(t, agent.Submit(asked.Press("[name=free]")).Words(".notice"), "Saved")
			}
			assert.Equal(t, i+1, shop.Int(free))
		}
		assert.Contains(t, agent.Submit(productForm(agent, "mug").With("stock", "9")).Words(".notice"), "Saved", "it was free already")
	})
}

func TestAnOrderKeepsTheNameThatItsProductHad(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent := shop.Twin().Staff("agent@example.com")
		rename := func(en, zh string) { agent.Submit(productForm(agent, "mug").With("name_en", en).With("name_zh", zh)) }
		type purchase struct {
			shoptest.Browser
			form           shopper.Form
			number, en, zh string
		}
		buy := func(en, zh string) purchase {
			b := shop.Browser()
			form := b.Fill("mug")
			return purchase{b, form, b.Place(form), en, zh}
		}
		first := buy("Speckled mug", "芝麻釉马克杯")
		rename("A slip", "笔误")
		rename("Tall mug", "高杯")
		second := buy("Tall mug", "高杯")
		rename("Tall mug", "大杯")
		third := buy("Tall mug", "大杯")
		rename("Plain cup", "素杯")
		shop.Check()

		for _, p := range []purchase{first, second, third} {
			for language, name := range map[string]string{"en": p.en, "zh-CN": p.zh} {
				query := "?lang=" + language
				for _, page := range []*shopper.Page{
					p.Get("/orders" + query), p.Get("/orders/" + p.number), p.Get("/orders/" + p.number + "/cancel"),
					agent.Get("/desk/orders/" + p.number + query), agent.Get("/desk/orders/" + p.number + "/cancel"), agent.Get("/desk/cases/1"),
				} {
					assert.Contains(t, page.Words("main"), name, page.Path)
					assert.NotRegexp(t, "Plain cup|素杯|A slip|笔误", page.Words("main"), page.Path)
				}
				assert.Contains(t, p.Submit(p.form.With("note", "edited")).Words(".notice"), name)
			}
		}
		assert.Equal(t, "Plain cup", shop.Browser().Get("/products/mug").Words("h1"))
	})
}

func TestTwoAgentsWhoCountTheSameStockAreOfferedThatCount(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		first, second := shop.Staff("a@example.com"), shop.Staff("b@example.com")
		shop.SetStock("mug", 28)
		form := productForm(second, "mug")
		offered := func(sent shopper.Form) string { return second.Submit(sent).Form("form.slim").Values.Get("stock") }

		first.Submit(form.With("stock", "40"))
		assert.Equal(t, "40", offered(form.With("stock", "40")))
		first.Submit(productForm(first, "mug").With("price", "19"))
		copies(shop, 3)
		assert.Equal(t, "37", offered(form.With("stock", "40")), "what was sold stays sold")
		assert.Equal(t, "37", offered(form.With("name_en", "Cup")), "a stock that was left alone is today's")
		assert.Equal(t, "47", offered(form.With("stock", "50")))
	})
}

func TestOnlyASaveSaysSaved(t *testing.T) {
	shop := shoptest.Start(t)
	agent := shop.Staff("agent@example.com")
	assert.Empty(t, agent.Get("/desk/products?saved=mug").Words(".notice"))
	saved := agent.Submit(productForm(agent, "mug").With("stock", "5"))
	assert.Contains(t, saved.Words(".notice"), "Saved: Speckled mug")
	assert.Empty(t, agent.Get(saved.Path).Words(".notice"))
}

func TestTheDeskAtTheLimitOfProducts(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		var rows []string
		for n := shop.Int("SELECT count(*) FROM products") + 1; n < models.MaxProducts; n++ {
			rows = append(rows, fmt.Sprintf("('item-%[1]d', 'Item %[1]d', 100, 5, %[1]d)", n))
		}
		shop.Exec("INSERT INTO products (sku, name, price_cents, stock, position) VALUES " + strings.Join(rows, ", "))
		agents := []shoptest.Browser{shop.Staff("a@example.com"), shop.Twin().Staff("b@example.com")}
		form := agents[0].Get("/desk/products").Form("form.card").With("name_en", "The last").With("price", "1").With("stock", "5")
		add := func(i int) *shopper.Page { return agents[i].Submit(form.With("sku", fmt.Sprint("last_", i))) }

		pages, winner := shoptest.Together(2, add), 0
		if pages[0].Status != http.StatusOK {
			winner = 1
		}
		agent, sku, refused := agents[winner], fmt.Sprint("last_", winner), pages[1-winner]
		require.Equal(t, http.StatusConflict, refused.Status)
		assert.Contains(t, refused.Words(".notice"), "at most 1,000")
		assert.Equal(t, "The last", refused.Form("form.card").Values.Get("name_en"))
		assert.Equal(t, models.MaxProducts, add(winner).Find(".lines li").Length(), "the same form again is no refusal")

		b := shop.Browser()
		assert.Contains(t, b.Get("/?page=42").Words(".shelf"), "The last")
		number := b.Place(b.Fill(sku))
		agent.Submit(productForm(agent, sku).With("name_en", "Renamed"))
		assert.Contains(t, agent.Post("/desk/products/"+sku+"/hide").Words(".lines li:last-child"), "Renamed Hidden")
		assert.Contains(t, agent.Get("/desk/orders/"+number).Words(".lines"), "The last")
		assert.Equal(t, http.StatusConflict, add(1-winner).Status, "a hidden product still counts")
	})
}
