package handlers_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/checkout"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models/desk"
)

// figures returns the overview's values by their labels, with the line on the answers under "answers".
func figures(agent shoptest.Browser) map[string]string {
	page := agent.Get("/desk")
	values := map[string]string{"answers": page.Words(".figures div:last-child .hint")}
	page.Find(".overview dt").Each(func(_ int, label *goquery.Selection) { values[label.Text()] = label.Next().Text() })
	return values
}

// assertFigures checks the overview both before and after the notes in memory are stored.
func assertFigures(t *testing.T, shop *shoptest.Shop, agent shoptest.Browser, want map[string]string) {
	t.Helper()
	assert.Subset(t, figures(agent), want, "from memory")
	require.NoError(t, shop.Desk.StoreTallies(t.Context()))
	assert.Subset(t, figures(agent), want, "from the database")
}

func TestRetriesOfOneOrderCountOnceAcrossInstancesAndRestarts(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b, agent, twin := shop.Browser(), shop.Staff("agent@example.com"), shop.Twin()
		form := b.Fill("lamp")
		b.Place(form)
		for range 5 {
			b.Submit(form)
			b.At(twin.URL).Submit(form)
		}
		assert.Zero(t, shop.Int("SELECT count(*) FROM purchases"), "a repeat costs no write")
		once := map[string]string{"Orders": "1", "Repeats stopped": "1", "Receipt in Redis": "1", "Value of orders avoided": "$68.00"}
		assert.Subset(t, figures(agent.At(twin.URL)), once)
		for _, err := range shoptest.Together(2, func(i int) error { return []*shoptest.Shop{shop, twin}[i].Desk.StoreTallies(t.Context()) }) {
			require.NoError(t, err)
		}
		assertFigures(t, shop, agent, once)

		restarted := shop.Twin()
		shop.DropKeys("*")
		b.At(restarted.URL).Submit(form)
		assertFigures(t, restarted, agent.At(restarted.URL), once)
	})
}

func TestARepeatThatEndsInAnotherOrderSavedNothing(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent := shop.Staff("agent@example.com")
		for _, button := range []string{"[name=separate]", "[name=replace]"} {
			b := shop.Browser()
			form := b.Fill("lamp")
			b.Place(form)
			edited := b.Submit(form.With("address", "5 Other Road"))
			assertFigures(t, shop, agent, map[string]string{"Repeats stopped": "1", "Value of orders avoided": "$68.00"})

			b.At(shop.Twin().URL).Place(edited.Press(button)) // that instance stores nothing, as after a crash
			assertFigures(t, shop, agent, map[string]string{
				"Repeats stopped": "0", "Value of orders avoided": "$0.00", "Questions asked": "0", "answers": "0 kept the first, 0 ordered again",
			})
			assert.Contains(t, agent.Get("/desk").Words(".chart g:last-of-type"), " 0 repeats")
		}

		client, other := newApp(t, shop), mug()
		other.Address = "5 Other Road"
		client.place("key", mug())
		require.Equal(t, "key-reused", client.place("key", other).Code)
		require.Equal(t, http.StatusCreated, client.place("new-key", other).Status)
		assertFigures(t, shop, agent, map[string]string{"Repeats stopped": "0", "Value of orders avoided": "$0.00"})
	})
}

func TestAQuestionCountsOnceWithItsLastAnswer(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		b, agent := shop.Browser(), shop.Staff("agent@example.com")
		first := b.Fill("lamp")
		b.Place(first)
		second := b.Fill("lamp")
		b.Submit(second)
		asked := b.Submit(second)
		assertFigures(t, shop, agent, map[string]string{"Questions asked": "1", "Value of orders avoided": "$0.00"})

		b.Submit(asked.Press("[name=keep]").With("lines", "lamp:1:999999999"))
		kept := map[string]string{"Questions asked": "1", "answers": "1 kept the first, 0 ordered again", "Value of orders avoided": "$68.00"}
		assertFigures(t, shop, agent, kept)
		b.Submit(first)
		assertFigures(t, shop, agent, kept)

		b.Place(b.Submit(b.Fill("lamp")).Press("[name=again]"))
		assertFigures(t, shop, agent, map[string]string{"Questions asked": "1", "answers": "0 kept the first, 1 ordered again", "Value of orders avoided": "$0.00"})
	})
}

func TestATextbookSchemeCountsEachFormOnce(t *testing.T) {
	shop := shoptest.Start(t, func(s *app.Settings) { s.Scheme = checkout.SchemeNamed("unique") })
	b := shop.Browser()
	for range 2 {
		form := b.Fill("lamp")
		for range 4 {
			b.Submit(form)
		}
	}
	assertFigures(t, shop, shop.Staff("agent@example.com"), map[string]string{"Orders": "2", "Repeats stopped": "2", "Unique index": "2"})
}

func TestTheDeskIsCreditedWithTheOrdersThatAreDuplicatesNow(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent := shop.Staff("agent@example.com")
		copies(shop, 3)
		mark := func(id int, action string, at time.Time) {
			shop.Exec("UPDATE orders SET duplicate_of = 1 WHERE id = ?", id)
			shop.Exec("INSERT INTO order_events (order_id, at, actor, action, case_id) VALUES (?, ?, 'a', ?, 1)", id, at.UnixMilli(), action)
		}
		mark(2, "duplicate", shop.Now())
		mark(3, "return-due", shop.Now().Add(-24*time.Hour))
		mark(3, "return-due", shop.Now())
		assert.Subset(t, figures(agent), map[string]string{"This desk": "2", "Repeats stopped": "2", "Value of orders avoided": "$36.00"})
		days := lastDays(agent.Get("/desk"), 2)
		assert.Contains(t, days[0], "0 orders, 0 repeats")
		assert.Contains(t, days[1], "3 orders, 2 repeats")

		shop.Exec("UPDATE orders SET duplicate_of = 0 WHERE id = 3")
		assert.Subset(t, figures(agent), map[string]string{"This desk": "1", "Repeats stopped": "1", "Value of orders avoided": "$18.00"})
		assert.Contains(t, lastDays(agent.Get("/desk"), 1)[0], "3 orders, 1 repeats")
	})
}

func TestAPurchaseWithADuplicateCountsOnlyAtTheDesk(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		agent := shop.Staff("agent@example.com")
		var kept string
		for range 2 {
			b := shop.Browser()
			form := b.Fill("mug")
			kept = b.Place(form)
			b.Submit(form)
		}
		shop.Check()
		agent.Submit(keepOnly(agent, kept))
		assertFigures(t, shop, agent, map[string]string{"Repeats stopped": "1", "This desk": "1", "Value of orders avoided": "$18.00"})
	})
}

func TestAQuestionCountsOnceThoughItsOrderGivesWayToAnother(t *testing.T) {
	shop := shoptest.Start(t)
	b, agent := shop.Browser(), shop.Staff("agent@example.com")
	first := b.Fill("lamp")
	b.Place(first)
	asked := b.Submit(b.Fill("lamp"))
	b.Place(b.Submit(first.With("address", "5 Other Road")).Press("[name=replace]"))
	b.Submit(asked.Press("[name=keep]"))
	assertFigures(t, shop, agent, map[string]string{"Questions asked": "1", "answers": "1 kept the first, 0 ordered again"})
}

func TestAFormThatIsRefusedAndThenReplayedCountsOnce(t *testing.T) {
	shop := shoptest.Start(t, func(s *app.Settings) { s.Scheme = checkout.SchemeNamed("cached-response") })
	b, agent := shop.Browser(), shop.Staff("agent@example.com")
	form, saving := b.Fill("lamp"), shop.HoldSave()
	first := b.Start(form)
	saving.Wait()
	b.Submit(form)
	assertFigures(t, shop, agent, map[string]string{"Repeats stopped": "1", "Lock": "1"})
	saving.Open()
	first()
	b.Submit(form)
	assertFigures(t, shop, agent, map[string]string{"Repeats stopped": "1", "Value of orders avoided": "$68.00"})
}

func TestTestMoneyIsKeptOutOfTheValue(t *testing.T) {
	shoptest.EachWithCards(t, func(t *testing.T, s shoptest.CardShop) {
		agent, kept := s.Staff("agent@example.com"), s.PaidOrder("mug")
		s.PaidOrder("mug")
		s.Check()
		agent.Submit(keepOnly(agent, kept.Number))
		s.PaidOrder("lamp")
		s.Desk.Count(desk.Purchase{ID: 3, Facts: desk.Repeated, Cents: 6800, StoppedBy: desk.TallyReceipt})
		b := s.Browser()
		onDelivery := b.Fill("mug")
		b.Place(onDelivery)
		b.Submit(onDelivery)
		for range 2 { // from memory, and then from the database
			assert.Regexp(t, `\$18.00 ?At their prices.*\$0.00 of it at this desk. ?Not included: \$86.00 in test money`, agent.Get("/desk").Words(".figures"))
			require.NoError(t, s.Desk.StoreTallies(t.Context()))
		}

		s.Exec("UPDATE payment_attempts SET live = TRUE")
		assertFigures(t, s.Shop, agent, map[string]string{"Repeats stopped": "3", "Value of orders avoided": "$104.00"})
		assert.Empty(t, agent.Get("/desk").Words("[data-test-money]"))
	})
}

func lastDays(page *shopper.Page, n int) []string {
	days := page.Find(".chart title").Map(func(_ int, title *goquery.Selection) string { return title.Text() })
	return days[len(days)-n:]
}

func TestDaysEndAtTheAgentsOwnMidnight(t *testing.T) {
	shoptest.Each(t, func(t *testing.T, shop *shoptest.Shop) {
		jumpTo := func(at string) {
			moment, err := time.Parse(time.DateTime, at)
			require.NoError(t, err)
			shop.Jump(moment.Sub(shop.Now()))
		}
		// New York's clocks go back on 4 November 2040, so that day is from 04:00 UTC to 05:00 on the next.
		for i, at := range []string{
			"2040-11-04 03:58:00", "2040-11-04 04:01:00", "2040-11-04 18:13:00", "2040-11-04 18:16:00",
			"2040-11-04 18:31:00", "2040-11-05 04:58:00", "2040-11-05 05:01:00",
		} {
			jumpTo(at)
			b := shop.Browser()
			form := b.Fill("mug")
			b.Place(form)
			b.Submit(form)
			if i == 3 { // the rest stay unchecked and unstored
				shop.Check()
				require.NoError(t, shop.Desk.StoreTallies(t.Context()))
			}
		}
		agent := shop.Staff("agent@example.com")
		assert.Contains(t, agent.Get("/desk").Words("figcaption"), "time zone UTC")
		for zone, counts := range map[string][3]string{
			"UTC": {"0", "5", "2"}, "America/New_York": {"1", "5", "1"}, "Asia/Kolkata": {"0", "4", "3"}, "Asia/Kathmandu": {"0", "3", "4"},
		} {
			var want []string
			for i, date := range []string{"Nov 3", "Nov 4", "Nov 5"} {
				want = append(want, date+": "+counts[i]+" orders, "+counts[i]+" repeats stopped")
			}
			assert.Equal(t, want, lastDays(agent.Get("/desk/chart?zone="+zone), 3), zone)
			assert.Equal(t, want, lastDays(agent.Get("/desk"), 3), "the zone is remembered")
		}
		assert.Contains(t, lastDays(agent.Get("/desk/chart?zone=Pacific/Honolulu"), 1)[0], "Nov 4: 5 orders", "it is still the 4th there")
		for _, zone := range []string{"Local", "Mars/Olympus", "America", "", "\x00"} {
			assert.Contains(t, agent.Get("/desk/chart?zone="+url.QueryEscape(zone)).Words("figcaption"), "time zone UTC", zone)
		}
	})
}
