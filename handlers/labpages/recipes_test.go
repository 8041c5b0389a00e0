package labpages_test

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/privateshop"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
)

// tester follows a recipe as a person would. It knows only what the pages show, and types nothing.
type tester struct {
	shoptest.Browser
	t          *testing.T
	path, base string // of the panel, and of the shop

	frame, tab *shopper.Page // the shop as it is shown beside the panel, and in a tab of its own
	form       shopper.Form  // the one last sent
	sent       int
	pending    []func() *shopper.Page
}

func startRecipe(t *testing.T, b shoptest.Browser, scheme, recipe string) *tester {
	return startShop(t, b, "[name=scheme][value="+scheme+"]", recipe)
}

func startShop(t *testing.T, b shoptest.Browser, button, recipe string) *tester {
	page := b.Submit(b.Get("/lab/hand").Press(button).With("recipe", recipe))
	require.Equal(t, http.StatusOK, page.Status, page.Words("main"))
	return &tester{
		Browser: b, t: t, path: page.Path, base: page.Find("[data-base]").AttrOr("data-base", ""),
		frame: b.Get(page.Find("iframe").AttrOr("src", "")),
	}
}

func (b *tester) panel() *shopper.Page { return b.Get(b.path) }

func (b *tester) press(button string) *shopper.Page {
	panel := b.panel()
	require.Positive(b.t, panel.Find(button+":not([disabled])").Length(), button)
	return b.Submit(panel.Press(button))
}

// settle waits until the log has every submission, and each has ended or is stopped.
func (b *tester) settle(stopped string) {
	b.t.Helper()
	require.Eventually(b.t, func() bool {
		return b.panel().Find("[data-stage=ended]"+stopped).Length() == b.sent
	}, 30*time.Second, 10*time.Millisecond)
}

const orHeld = ", [data-stage=held], [data-stage=waiting]"

func (b *tester) send(form shopper.Form) *shopper.Page {
	b.form, b.sent = form, b.sent+1
	return b.Submit(form)
}

func (b *tester) sendAndWatch() {
	b.sent++
	b.pending = append(b.pending, b.Start(b.frame.Form("#checkout")))
	b.settle(orHeld)
}

func (b *tester) do(step privateshop.Step) {
	inStep, errorForm := "[data-do="+string(step)+"] ", "#checkout, [data-page=gateway] form"
	switch step {
	case privateshop.Order:
		b.frame = b.send(b.frame.Form("#checkout"))
	case privateshop.OrderFails:
		b.frame = b.send(b.frame.Form("#checkout"))
		require.GreaterOrEqual(b.t, b.frame.Status, http.StatusInternalServerError)
	case privateshop.OrderHeld:
		b.sendAndWatch()
		require.Equal(b.t, 1, b.panel().Find("[data-stage=held]").Length())
	case privateshop.ClickTwice:
		b.sendAndWatch()
		if !b.frame.Form("#checkout").Greys {
			b.sendAndWatch()
		}
	case privateshop.SendAgain:
		b.frame = b.send(b.frame.Form(errorForm))
	case privateshop.EditAndSend:
		b.frame = b.send(b.frame.Form(errorForm).With("address", "23 High St, Flat 7"))
	case privateshop.OpenTab:
		b.tab = b.Get(b.panel().Find(inStep+"a").AttrOr("href", ""))
	case privateshop.OrderInTab:
		b.send(b.tab.Form("#checkout"))
	case privateshop.Reload, privateshop.GoBack:
		b.send(b.form)
	case privateshop.FillAgain:
		b.frame = b.press(inStep + "button")
	case privateshop.SayYes:
		if b.frame.Find("[name=again]").Length() > 0 {
			b.send(b.frame.Press("[name=again]"))
		}
	case privateshop.WorkDesk:
		b.keepFirstOrder(b.panel().Find(inStep+"a").AttrOr("href", ""))
	case privateshop.ReleaseHeld:
		b.press(inStep + "button")
		b.settle("")
	case privateshop.JumpClock, privateshop.EmptyRedis:
		b.press(inStep + "button")
	default: // a button that sends as many requests as its value says
		copies, err := strconv.Atoi(b.panel().Find(inStep+"button").AttrOr("value", ""))
		require.NoError(b.t, err, step)
		b.sent += copies
		b.press(inStep + "button")
		b.settle(orHeld)
	}
}

func (b *tester) keepFirstOrder(desk string) {
	var link string
	require.Eventually(b.t, func() bool {
		link = b.Get(desk).Find(".queue li:contains('Sample Shopper') a").AttrOr("href", "")
		return link != ""
	}, 30*time.Second, 20*time.Millisecond)
	page := b.Get(link)
	page = b.Submit(page.Form("form:has(.compare)").With("keep", page.Find("[name=keep]").AttrOr("value", "")))
	b.Submit(page.Press("[name=confirm]"))
}

// recipeSchemes between them take every step that a recipe has. The integration tag tries every built-in scheme.
var recipeSchemes = []*checkout.Scheme{checkout.SchemeNamed("hash-lock"), checkout.Layered}

func TestEveryRecipeGivesTheCountOfItsCell(t *testing.T) {
	for _, scheme := range recipeSchemes {
		t.Run(scheme.Name, func(t *testing.T) {
			t.Parallel()
			shop := shoptest.Start(t, shoptest.WithLab(t))
			for _, scenario := range lab.Scenarios() {
				t.Run(scenario.Name, func(t *testing.T) {
					cell, err := shop.Settings.Lab.Runner.Run(t.Context(), scheme, scenario)
					require.NoError(t, err)
					b := startRecipe(t, shoptest.NewBrowser(t, shop.URL), scheme.Name, scenario.Name)
					steps := b.panel().Find("[data-do]")
					require.Positive(t, steps.Length())
					for _, step := range steps.EachIter() {
						b.do(privateshop.Step(step.AttrOr("data-do", "")))
					}
					for _, reply := range b.pending {
						reply()
					}

					panel, want := b.panel(), strconv.Itoa(cell.Orders)
					assert.Equal(t, want, panel.Find("#expected").AttrOr("data-count", ""))
					assert.Equal(t, want, panel.Find("#orders").AttrOr("data-count", ""), panel.Words(".log"))
					for _, refusal := range []string{"check the fields", "not your form"} {
						assert.NotContains(t, panel.Words(".log"), refusal)
					}
				})
			}
		})
	}
}
