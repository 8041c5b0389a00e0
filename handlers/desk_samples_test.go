package handlers_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/app"
	"oneorder/internal/testkit/shoptest"
)

func localDemo(s *app.Settings) { s.LocalDemo = true }

func TestAnEmptyDeskInALocalDemoMakesSampleCasesOnce(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		shop := backend.Start(t, localDemo)
		agent, sites := shop.Staff("agent@example.com"), []string{shop.URL, shop.Twin().URL}
		offer := agent.Get("/desk").Form(".samples")
		statuses := shoptest.Together(4, func(i int) int { return agent.At(sites[i%2]).Submit(offer).Status })
		assert.Equal(t, []int{200, 200, 200, 200}, statuses)

		page := agent.Submit(offer)
		assert.Equal(t, 11, shop.Orders())
		assert.Equal(t, 4, page.Find(".queue li").Length())
		assert.Contains(t, agent.Get("/desk/orders?list=return").Words("tbody"), "Example Five")
		assert.Subset(t, figures(agent), map[string]string{"Repeats stopped": "1", "This desk": "1"})

		shop.Exec("UPDATE cases SET verdict = 'distinct'")
		assert.Zero(t, agent.Get("/desk").Find(".samples").Length(), "they are not offered again")
	})
}

func TestSampleCasesUseWhatIsForSale(t *testing.T) {
	shop := shoptest.Start(t, localDemo)
	agent := shop.Staff("agent@example.com")
	shop.Exec("UPDATE products SET hidden = TRUE")
	assert.Contains(t, agent.Post("/desk/samples").Words("main"), "Add or restock one first")
	agent.Post("/desk/products/bowl/show")
	assert.Equal(t, 4, agent.Post("/desk/samples").Find(".queue li").Length())
}

func TestOnlyAnEmptyLocalDemoOffersSampleCases(t *testing.T) {
	public, demo := shoptest.Start(t), shoptest.Start(t, localDemo)
	local := demo.Staff("agent@example.com")
	for _, agent := range []shoptest.Browser{public.Staff("agent@example.com"), local.Tab("X-Forwarded-For", "203.0.113.1")} {
		assert.Zero(t, agent.Get("/desk").Find(".samples").Length())
		assert.Equal(t, http.StatusNotFound, agent.Post("/desk/samples").Status)
	}
	assert.Zero(t, public.Orders()+demo.Orders())
	copies(demo, 2)
	assert.Zero(t, local.Get("/desk").Find(".samples").Length())
}
