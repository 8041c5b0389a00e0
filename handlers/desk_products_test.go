package handlers_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/testkit/shoptest"
)

func TestEditingAProductKeepsTheSalesMadeMeanwhile(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent, other := shop.Staff("a@example.com"), shop.Staff("b@example.com")
		form := agent.Get("/desk/products/mug").Form("form.slim")
		copies(shop, 3)
		assert.Contains(t, agent.Submit(form.With("stock", "2")).Words(".notice"), "below zero")
		for range 2 {
			assert.Equal(t, "/desk/products", agent.Submit(form.With("stock", "410").With("price", " $1,020.5")).Path)
		}
		assert.Equal(t, 407, shop.Stock("mug"))
		assert.Equal(t, 102050, shop.Int("SELECT price_cents FROM products WHERE sku = 'mug'"))

		stale := other.Submit(form.With("name_en", "Big mug").With("stock", "450"))
		assert.Contains(t, stale.Words(".notice"), "a@example.com")
		other.Submit(stale.Form("form.slim"))
		assert.Equal(t, "Big mug", shop.Browser().Get("/products/mug").Words("h1"))
		assert.Equal(t, 447, shop.Stock("mug"))
		assert.Equal(t, 102050, shop.Int("SELECT price_cents FROM products WHERE sku = 'mug'"), "the first agent's price stays")
	})
}

func TestAddingAProduct(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent := shop.Staff("agent@example.com")
		form := agent.Get("/desk/products").Form("form.card").
			With("sku", " Vase-1 ").With("name_en", "<Vase>").With("price", "１２.５").With("stock", "3")
		for field, typed := range map[string]string{"sku": "mug", "name_en": "", "price": "12,50", "stock": "-1"} {
			assert.NotEmpty(t, agent.Submit(form.With(field, typed)).Words("#"+field+"-error"), field)
		}
		for range 2 {
			assert.Contains(t, agent.Submit(form).Words(".lines"), "<Vase>")
		}
		assert.NotEmpty(t, agent.Submit(form.With("stock", "500")).Words("#sku-error"))
		b := shop.Browser()
		b.Place(b.Fill("vase-1"))
		assert.Equal(t, 1250, shop.Int("SELECT total_cents FROM orders"))
	})
}

func TestACommaInAPriceOrAStockMarksThousands(t *testing.T) {
	shop := shoptest.Start(t)
	agent := shop.Staff("agent@example.com")
	form := agent.Get("/desk/products/mug").Form("form.slim").With("price", "1,000").With("stock", "1,000")
	for _, field := range []string{"price", "stock"} {
		assert.Contains(t, agent.Submit(form.With(field, "0,500")).Words("#"+field+"-error"), "comma")
	}
	agent.Submit(form)
	assert.Equal(t, 1000, shop.Stock("mug"))
	assert.Equal(t, 100000, shop.Int("SELECT price_cents FROM products WHERE sku = 'mug'"))
}
