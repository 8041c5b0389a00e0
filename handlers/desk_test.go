package handlers_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
)

// copies places the same order from n guest browsers, and lets the desk check them.
func copies(shop *shoptest.Shop, n int) (numbers []string) {
	for range n {
		b := shop.Browser()
		numbers = append(numbers, b.Place(b.Fill("mug")))
	}
	shop.Check()
	return numbers
}

const ruling, confirm = "form:has(.compare)", "[name=confirm]"

// keepOnly ticks these orders on the first case's page, and returns the form that confirms it.
func keepOnly(agent shoptest.Browser, numbers ...string) shopper.Form {
	return agent.Submit(agent.Get("/desk/cases/1").Form(ruling).With("keep", numbers...)).Press(confirm)
}

func TestFromTwoDevicesThroughTheDeskToTheShoppersPage(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		phone, laptop, agent := shop.Browser(), shop.Browser(), shop.Staff("agent@example.com")
		first := phone.Place(phone.Fill("mug"))
		second := laptop.Place(laptop.Fill("mug").With("address", "23 High St, Flat 1b").With("phone", "+447700900123"))
		assert.Contains(t, agent.Post("/desk/orders/"+first+"/ship").Words(".notice"), "still being checked")
		shop.Check()
		assert.Contains(t, agent.Post("/desk/orders/"+first+"/ship").Words(".notice"), "open case")

		queue := agent.Get("/desk").Words(".queue")
		for _, words := range []string{first, second, "They have the same phone and the same name.", "Held"} {
			assert.Contains(t, queue, words)
		}
		page := agent.Get("/desk/cases/1")
		assert.Subset(t, page.Find("mark").Map(func(_ int, s *goquery.Selection) string { return s.Text() }), []string{"1a", "1b"})
		assert.Equal(t, http.StatusUnprocessableEntity, agent.Submit(page.Form(ruling)).Status, "which address is right is not clear")
		decision := keepOnly(agent, first)
		for range 2 {
			assert.Contains(t, agent.Submit(decision).Words(".notice"), "Decided: duplicates")
		}
		assert.Equal(t, 399, shop.Stock("mug"))

		seen := laptop.Get("/orders/" + second).Words("main")
		assert.Contains(t, seen, "Cancelled as a duplicate")
		assert.NotContains(t, seen, first, "another guest's order")
		enter(phone, "/signup")
		enter(laptop, "/signin")
		assert.Contains(t, laptop.Get("/orders/"+second).Words("main"), "We kept order "+first)

		history := agent.Post("/desk/orders/" + first + "/ship").Words(".history")
		assert.Regexp(t, "Placed.*the shopper.*Flagged.*duplicate check.*Kept.*agent@example.com.*Shipped.*agent@example.com", history)
		late := phone.Post("/orders/" + first + "/cancel")
		assert.Equal(t, http.StatusConflict, late.Status)
		assert.Contains(t, late.Words(".notice"), "already shipped")
	})
}

func TestTwoAgentsChoosingOppositeOrdersNeverCancelBoth(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		numbers, emails := copies(shop, 2), []string{"a@example.com", "b@example.com"}
		agents := []shoptest.Browser{shop.Staff(emails[0]), shop.Twin().Staff(emails[1])}
		form := keepOnly(agents[0], numbers[0])
		pages := shoptest.Together(2, func(i int) *shopper.Page { return agents[i].Submit(form.With("keep", numbers[i])) })

		assert.ElementsMatch(t, []string{"placed", "cancelled"}, shop.Statuses())
		assert.ElementsMatch(t, []int{http.StatusOK, http.StatusConflict}, []int{pages[0].Status, pages[1].Status})
		for i, page := range pages {
			if page.Status == http.StatusConflict {
				assert.Contains(t, page.Words(".notice.bad"), emails[1-i])
			}
		}
		assert.Equal(t, 399, shop.Stock("mug"))
	})
}

func TestARefusalKeepsTheTicksAndNamesWhoChangedTheOrder(t *testing.T) {
	shop := shoptest.Start(t)
	b, agent := shop.Browser(), shop.Staff("agent@example.com")
	mine := b.Place(b.Fill("mug"))
	others := copies(shop, 3)
	form := keepOnly(agent, mine, others[1])
	b.Post("/orders/" + mine + "/cancel") // an order that the agent is about to keep
	page := agent.Submit(form)
	assert.Equal(t, http.StatusConflict, page.Status)
	assert.Contains(t, page.Words(".notice"), mine+" was cancelled by the shopper")
	assert.Equal(t, others[1:2], page.Form(ruling).Values["keep"])
	assert.Equal(t, []string{"cancelled", "placed", "placed", "placed"}, shop.Statuses())
}

func TestTheConfirmationNamesEveryOrderAndChangesNothing(t *testing.T) {
	shop := shoptest.Start(t)
	agent, shipped := shop.Staff("agent@example.com"), copies(shop, 1)[0]
	agent.Post("/desk/orders/" + shipped + "/ship")
	others := copies(shop, 2)
	form := agent.Get("/desk/cases/1").Form(ruling)
	assert.Equal(t, []string{shipped}, form.Values["keep"], "the default recalls no parcel")

	page := agent.Submit(form.With("keep", others[1]))
	for fate, number := range map[string]string{"recall": shipped, "cancel": others[0], "keep": others[1]} {
		assert.Equal(t, number, page.Words("[data-plan="+fate+"] .number"))
	}
	assert.Equal(t, others[1:], agent.Submit(page.Press("[name=change]")).Form(ruling).Values["keep"])
	assert.Equal(t, []string{"shipped", "placed", "placed"}, shop.Statuses())
}

func TestOfTwoAgentsWhoShipOneOrderTheSecondIsToldWhoDid(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		number, emails := copies(shop, 1)[0], []string{"a@example.com", "b@example.com"}
		agents := []shoptest.Browser{shop.Staff(emails[0]), shop.Twin().Staff(emails[1])}
		pages := shoptest.Together(2, func(i int) *shopper.Page { return agents[i].Post("/desk/orders/" + number + "/ship") })
		require.ElementsMatch(t, []int{http.StatusOK, http.StatusConflict}, []int{pages[0].Status, pages[1].Status})
		winner := slices.IndexFunc(pages, func(p *shopper.Page) bool { return p.Status == http.StatusOK })

		copies(shop, 1) // being flagged is now the last thing in the history
		assert.Contains(t, agents[1-winner].Post("/desk/orders/"+number+"/ship").Words(".notice"), "shipped by "+emails[winner])
		assert.Equal(t, http.StatusOK, agents[winner].Post("/desk/orders/"+number+"/ship").Status)
	})
}

func TestOfTwoAgentsOnOneAccountOnlyTheFirstShips(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		password, err := shop.Accounts.AddStaff(t.Context(), "shared@example.com")
		require.NoError(t, err)
		first, second := shop.Browser(), shop.Browser()
		for _, agent := range []shoptest.Browser{first, second} {
			agent.Post("/signin", "email", "shared@example.com", "password", password)
		}
		ship := "/desk/orders/" + copies(shop, 1)[0] + "/ship"
		require.Equal(t, http.StatusOK, first.Post(ship).Status)

		late := second.Post(ship)
		assert.Equal(t, http.StatusConflict, late.Status)
		assert.Contains(t, late.Words(".notice"), "already shipped")
		assert.Equal(t, http.StatusOK, first.Post(ship).Status, "the first agent's second press is a repeat")
	})
}

func TestAnAgentCancelsOnlyWithAReason(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent, b := shop.Staff("agent@example.com"), shop.Browser()
		number := b.Place(b.Fill("mug"))
		form := agent.Get("/desk/orders/" + number + "/cancel").Form(".confirm form")
		for _, reason := range []string{"", " ", strings.Repeat("a", 201), "a\x00"} {
			assert.NotEmpty(t, agent.Submit(form.With("reason", reason)).Words("#reason-error"))
		}
		assert.Equal(t, []string{"placed"}, shop.Statuses())
		assert.Contains(t, agent.Submit(form.With("reason", "<b>Rang</b> to cancel")).Words(".history"), "<b>Rang</b> to cancel")
		assert.NotContains(t, b.Get("/orders/"+number).Words("main"), "Rang")
	})
}

func TestADuplicateDoesNotClaimThatACancelledOrderWasKept(t *testing.T) {
	shop := shoptest.Start(t)
	b, agent := shop.Browser(), shop.Staff("agent@example.com")
	kept, dropped := b.Place(b.Fill("mug")), b.Place(b.Fill("mug", "lamp"))
	shop.Check()
	agent.Submit(keepOnly(agent, kept))
	require.Contains(t, b.Get("/orders/"+dropped).Words(".lead"), "We kept order "+kept)
	b.Post("/orders/" + kept + "/cancel")
	assert.Regexp(t, "for it. +The order that was kept in its place has since been cancelled.$", b.Get("/orders/"+dropped).Words(".lead"))
}

func TestAnotherDevicesDuplicateLearnsThatTheKeptOrderIsGone(t *testing.T) {
	shop := shoptest.Start(t)
	first, second, agent := shop.Browser(), shop.Browser(), shop.Staff("agent@example.com")
	kept, form := first.Place(first.Fill("mug")), second.Fill("mug")
	dropped := second.Place(form)
	second.Submit(form)
	shop.Check()
	agent.Submit(keepOnly(agent, kept))
	overview, err := shop.Desk.Overview(t.Context(), time.UTC)
	require.NoError(t, err)
	assert.EqualValues(t, 1, overview.Stopped, "the duplicate's own retry is not a second purchase")

	first.Post("/orders/" + kept + "/cancel")
	words := second.Submit(form).Words("main")
	assert.Contains(t, words, "has since been cancelled")
	assert.NotContains(t, words, "Another order stands")
	assert.Contains(t, agent.Get("/desk/orders/"+dropped).Words(".actions"), "has since been cancelled")
}

func TestAShopperCanKeepAParcelThatWasDueBack(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent, shipped := shop.Staff("agent@example.com"), copies(shop, 1)[0]
		agent.Post("/desk/orders/" + shipped + "/ship")
		agent.Submit(keepOnly(agent, copies(shop, 1)[0]))
		form := agent.Get("/desk/orders/" + shipped + "/keep").Form(".confirm form")
		for range 2 {
			assert.Contains(t, agent.Submit(form).Words(".history"), "Kept by the shopper")
		}
		assert.Empty(t, agent.Get("/desk/orders?list=return").Words("tbody"))
		assert.Contains(t, agent.Post("/desk/orders/"+shipped+"/return").Words(".notice"), "left with the shopper by agent@example.com")
		assert.Equal(t, 398, shop.Stock("mug"))
		assert.Empty(t, agent.Get("/desk").Words(".queue"))
	})
}

func TestAPagePastTheQueueDoesNotSayThatItIsEmpty(t *testing.T) {
	shop := shoptest.Start(t)
	copies(shop, 2)
	words := shop.Staff("agent@example.com").Get("/desk?page=2").Words("main")
	assert.Contains(t, words, "The queue ends before this page")
	assert.NotContains(t, words, "No open cases")
}

func TestACancelRacingAShipmentHasOneWinner(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b, agent := shop.Browser(), shop.Twin().Staff("agent@example.com")
		for _, sku := range []string{"mug", "lamp", "tote", "bowl", "clock"} {
			opening := shop.Stock(sku)
			number := b.Place(b.Fill(sku))
			shop.Check()
			statuses := shoptest.Together(2, func(i int) int {
				if i == 0 {
					return b.Post("/orders/" + number + "/cancel").Status
				}
				return agent.Post("/desk/orders/" + number + "/ship").Status
			})
			assert.ElementsMatch(t, []int{http.StatusOK, http.StatusConflict}, statuses)
			assert.Equal(t, opening, shop.Units(sku))
		}
	})
}

func TestAShippedCopyBecomesAReturnAndIsRestockedOnce(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent := shop.Staff("agent@example.com")
		shipped := copies(shop, 1)[0]
		agent.Post("/desk/orders/" + shipped + "/ship")
		kept := copies(shop, 1)[0]
		assert.Equal(t, http.StatusConflict, agent.Post("/desk/orders/"+shipped+"/return").Status)

		agent.Submit(keepOnly(agent, kept))
		assert.Equal(t, 398, shop.Stock("mug"))
		assert.Contains(t, agent.Get("/desk/orders?list=return").Words("tbody"), shipped)
		assert.NotContains(t, agent.Get("/desk/orders?list=ship").Words("tbody"), shipped)
		shoptest.Together(4, func(int) int { return agent.Post("/desk/orders/" + shipped + "/return").Status })
		assert.Equal(t, []string{"returned", "placed"}, shop.Statuses())
		assert.Equal(t, 399, shop.Stock("mug"))
	})
}

func TestNotADuplicateSticksUntilAnAgentLinksThemByHand(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		numbers, agent := copies(shop, 2), shop.Staff("agent@example.com")
		agent.Submit(agent.Get("/desk/cases/1").Press("[name=distinct]"))
		shop.Twin().Check()
		assert.Empty(t, agent.Get("/desk").Words(".queue"))
		for _, number := range numbers {
			assert.Equal(t, http.StatusOK, agent.Post("/desk/orders/"+number+"/ship").Status)
		}

		link := "/desk/orders/" + numbers[0] + "/link"
		for _, other := range []string{numbers[0], "0000-0001", "nonsense"} {
			assert.Equal(t, http.StatusUnprocessableEntity, agent.Post(link, "other", other).Status)
		}
		for range 2 {
			assert.Equal(t, "/desk/cases/2", agent.Post(link, "other", " "+numbers[1]).Path)
		}
		var lamp, tote string
		for range 2 {
			b := shop.Browser()
			lamp = b.Place(b.Fill("lamp"))
		}
		b := shop.Browser()
		tote = b.Place(b.Fill("tote"))
		shop.Check()
		assert.Regexp(t, "Case 3.*Held.*Case 2.*Already shipped.*Linked by hand", agent.Get("/desk").Words(".queue"))

		agent.Post("/desk/orders/"+tote+"/link", "other", lamp)
		assert.Contains(t, agent.Get("/desk/orders/"+lamp).Words(".history"), "Flagged")
		assert.NotContains(t, agent.Get("/desk/orders/"+tote).Words(".history"), "Flagged")
	})
}

func TestAPairConfirmedOnPurposeIsLabelledAndNotHeld(t *testing.T) {
	shop := shoptest.Start(t)
	b, agent := shop.Browser(), shop.Staff("agent@example.com")
	numbers := []string{b.Place(b.Fill("mug")), b.Place(b.Submit(b.Fill("mug")).Press("[name=again]"))}
	shop.Check()
	assert.Contains(t, agent.Get("/desk").Words(".queue"), "Confirmed on purpose")
	assert.Equal(t, numbers, agent.Get("/desk/cases/1").Form(ruling).Values["keep"])
	for _, number := range numbers {
		assert.Equal(t, http.StatusOK, agent.Post("/desk/orders/"+number+"/ship").Status)
	}
	assert.Empty(t, agent.Get("/desk").Words(".queue"))

	stranger := shop.Browser()
	stranger.Place(stranger.Fill("mug").With("again", numbers[1]))
	shop.Check()
	assert.Contains(t, agent.Get("/desk").Words(".queue"), "Held")
}

func TestAnOrderThatWasKeptIsNotDroppedByDefaultAndStandsInForACancelledOne(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent, b := shop.Staff("agent@example.com"), shop.Browser()
		first := copies(shop, 1)[0]
		second := b.Place(b.Fill("mug"))
		shop.Check()
		agent.Submit(agent.Get("/desk/cases/1").Press("[name=distinct]"))
		third := copies(shop, 1)[0]
		assert.Contains(t, agent.Get("/desk/cases/2").Words("tbody"), "Kept before")

		b.Post("/orders/" + second + "/cancel")
		assert.Equal(t, http.StatusConflict, agent.Post("/desk/orders/"+third+"/ship").Status)
		assert.Equal(t, first, agent.Submit(agent.Get("/desk/cases/2").Form(ruling)).Words("[data-plan=keep] .number"))
	})
}
