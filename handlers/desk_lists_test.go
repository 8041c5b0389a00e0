package handlers_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

func listed(page *shopper.Page) []string {
	return page.Find("tbody th").Map(func(_ int, cell *goquery.Selection) string { return cell.Text() })
}

func TestToShipIsOldestFirstAndKeepsItsPage(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		var numbers []string
		for n := range models.PageSize + 2 { // orders with no product in common are in no case
			sku, b := fmt.Sprint("item-", n), shop.Browser()
			shop.Exec("INSERT INTO products (sku, price_cents, stock) VALUES (?, 100, 1)", sku)
			numbers = append(numbers, b.Place(b.Fill(sku)))
		}
		shop.Check()
		agent := shop.Staff("agent@example.com")
		next := func(page *shopper.Page) *shopper.Page { return agent.Get(page.Find("[rel=next]").AttrOr("href", "")) }
		assert.Equal(t, []string{numbers[1], numbers[0]}, listed(next(agent.Get("/desk/orders"))))

		page := agent.Get("/desk/orders?list=ship")
		assert.Equal(t, numbers[:20], listed(page))
		page = next(page)
		assert.Equal(t, numbers[20:], listed(page))
		page = agent.Submit(page.Press("[name=from_list]"))
		assert.Equal(t, numbers[21:], listed(page))
		assert.Contains(t, page.Words(".notice"), numbers[20])
		page = agent.Submit(page.Press("[name=from_list]"))
		assert.Equal(t, numbers[:20], listed(page), "an emptied page leads back to the oldest")
		assert.Contains(t, page.Words(".notice"), numbers[21])

		claim := "/desk/orders?list=ship&shipped="
		assert.Empty(t, agent.Get(claim+numbers[0]).Words(".notice"), "it has not shipped")
		assert.Empty(t, agent.Get(claim+models.OrderID(999).Number()).Words(".notice"), "there is no such order")
		assert.Empty(t, shop.Staff("other@example.com").Get(page.Path).Words(".notice"), "someone else shipped it")
		shop.Jump(time.Hour)
		assert.Empty(t, agent.Get(page.Path).Words(".notice"), "that is no longer news")
	})
}
