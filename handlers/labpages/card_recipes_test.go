package labpages_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/lab/cardgrid"
	"oneorder/internal/lab/cashiers"
	"oneorder/internal/lab/privateshop"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
)

// await waits until the panel has an element.
func (b *tester) await(selector string) {
	b.t.Helper()
	require.EventuallyWithT(b.t, func(t *assert.CollectT) {
		panel := b.panel()
		assert.Positive(t, panel.Find(selector).Length(), "%s: %s", selector, panel.Words("#books, #under-way"))
	}, 30*time.Second, 100*time.Millisecond)
}

const (
	aReplyIsHeld = "#under-way:not([data-replies='0'])"
	noticesRest  = "#under-way[data-notices='0']"
)

func (b *tester) orderInTab(step privateshop.Step) *shopper.Page {
	list := b.Get(b.panel().Find("[data-do="+string(step)+"] a").AttrOr("href", ""))
	return b.Get(list.Find("main a[href*='/orders/']").AttrOr("href", ""))
}

// pressPayIn keeps the tab's page for later, since the reply may be held. A tab that has given up presses again.
func (b *tester) pressPayIn(tab **shopper.Page) {
	form := (*tab).Form("#pay")
	reply := b.Start(form)
	b.pending = append(b.pending, func() *shopper.Page {
		if *tab = reply(); shoptest.SessionOf(*tab) == "" {
			*tab = b.Submit(form)
		}
		return *tab
	})
}

func (b *tester) doCardStep(step privateshop.Step) {
	switch step {
	case privateshop.OrderByCard, privateshop.OrderByCardFails:
		b.frame = b.orderByCard()
		require.Equal(b.t, step == privateshop.OrderByCard, shoptest.SessionOf(b.frame) != "")
	case privateshop.OrderByCardHeld:
		b.pending = append(b.pending, b.Start(b.frame.Form("#checkout").With("payment", "card")))
		b.await(aReplyIsHeld)
	case privateshop.PressPay:
		b.frame = b.Submit(b.frame.Form("#pay"))
	case privateshop.OpenOrderInTab:
		b.tab = b.orderInTab(step)
	case privateshop.PressPayInTab:
		b.tab = b.Submit(b.orderInTab(step).Form("#pay"))
	case privateshop.PressPayInBoth:
		b.pressPayIn(&b.frame)
		b.pressPayIn(&b.tab)
		b.await(aReplyIsHeld + ":not([data-replies='1'])")
	case privateshop.Pay:
		b.card(b.frame, "pay")
	case privateshop.PayInTab:
		b.card(b.tab, "pay")
	case privateshop.Decline:
		b.frame = b.card(b.frame, "decline")
	case privateshop.PayHeld:
		b.pending = append(b.pending, b.Start(shopper.Form{Action: b.frame.Path, Values: map[string][]string{"card": {"pay"}}}))
		b.await(aReplyIsHeld)
	case privateshop.CancelInTab:
		b.Submit(b.Get(b.orderInTab(step).Find("a.danger").AttrOr("href", "")).Form("main form"))
	case privateshop.AwaitRefund:
		b.await("#books td:first-of-type:contains('1 refund')")
	case privateshop.AwaitHeldReply:
		b.await(aReplyIsHeld)
	case privateshop.StopHolding:
		b.press("[data-do=" + string(step) + "] button")
		for _, reply := range b.pending {
			reply()
		}
		b.await("#under-way[data-replies='0']")
	case privateshop.PassDeadline:
		b.press("[data-do=" + string(step) + "] button")
		b.await("#books td:nth-of-type(2):not(:contains('placed, unpaid'))")
	default:
		b.press("[data-do=" + string(step) + "] button")
	}
	b.await(noticesRest)
}

func TestEveryCardRecipeGivesTheVerdictOfItsCell(t *testing.T) {
	shop := shoptest.Start(t, shoptest.WithLab(t))
	cashier := cashiers.CheckStatus // its verdicts depend the most on the order of the steps
	var recipes sync.WaitGroup      // they run together, because most of their time is a wait for the shop's job
	for _, row := range cardgrid.Scenarios() {
		recipes.Go(func() {
			t.Run(row.Name, func(t *testing.T) {
				b := startShop(t, shoptest.NewBrowser(t, shop.URL), "[name=cashier][value="+cashier.Name+"]", row.Name)
				for _, step := range b.panel().Find("[data-do]").EachIter() {
					b.doCardStep(privateshop.Step(step.AttrOr("data-do", "")))
				}
				expected := b.panel().Find("#expected")
				require.Equal(t, "/lab/runs/"+cashier.Name+"/"+row.Name, expected.AttrOr("href", ""))
				verdict := strings.TrimPrefix(expected.AttrOr("class", ""), "badge ")
				b.await("#books tr:not(:has(td:first-of-type:contains('0 charges'))) ." + verdict)
			})
		})
	}
	recipes.Wait()
}

func TestAClosedCardShopOpensAgainWithItsCashierAndRecipe(t *testing.T) {
	b := startShop(t, shoptest.Start(t, shoptest.WithLab(t)).Browser(), "[name=cashier][value=check-status]", "no-notice")
	b.Submit(b.panel().Press(".start button"))
	again := b.Submit(b.panel().Press("main [name=scheme]"))
	assert.Equal(t, "check-status", again.Words("h1"))
	assert.Equal(t, "Expected: not refunded", again.Words("#expected"))
}

func TestANoticeWaitsForTheShoppersReturn(t *testing.T) {
	b := startCardShop(t, shoptest.Start(t, shoptest.WithLab(t)).Browser(), "check-status")
	page := b.orderByCard()
	var meanwhile *shopper.Page
	payer := b.Tab("Accept", "text/html")
	payer.Client.CheckRedirect = func(*http.Request, []*http.Request) error {
		if meanwhile == nil {
			meanwhile = b.panel()
		}
		return nil
	}
	payer.Post(page.Path, "card", "pay")
	assert.Contains(t, meanwhile.Words("#books"), "0 charges, placed, unpaid")
	assert.Contains(t, meanwhile.Words("#under-way"), "1 notice")
	b.await(noticesRest)
	assert.Contains(t, b.panel().Words("#books"), "1 charge, placed, paid")
}
