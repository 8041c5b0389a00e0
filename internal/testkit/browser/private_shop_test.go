//go:build integration

package browser

import (
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/servers"
	"oneorder/internal/testkit/shoptest"
)

const frame = "document.querySelector('iframe').contentDocument"

func (b tab) seeInFrame(selector string) {
	b.t.Helper()
	b.until("%s.readyState === 'complete' && %[1]s.querySelector(%q)", frame, selector)
}

func (b tab) clickInFrame(selector string) {
	b.t.Helper()
	b.seeInFrame(selector)
	b.run("%s.querySelector(%q).click()", frame, selector)
}

func (b tab) startRecipe(scheme, recipe string) {
	b.t.Helper()
	b.open("/lab/hand")
	b.set("#recipe", recipe)
	b.click(fmt.Sprintf("[name=scheme][value=%s]", scheme))
	b.seeInFrame("#checkout")
}

func (b tab) seeLog(stage string, rows int) {
	b.t.Helper()
	b.until("document.querySelectorAll('[data-stage=%s]').length === %d", stage, rows)
}

// seeResult waits for the submissions to end, and for the count that the recipe expects.
func (b tab) seeResult(submissions, orders int) {
	b.t.Helper()
	b.seeLog("ended", submissions)
	b.see(fmt.Sprintf("#orders[data-count='%d']", orders))
	b.see(fmt.Sprintf("#expected[data-count='%d']", orders))
}

func TestRecipesThatDependOnTheBrowser(t *testing.T) {
	shop, b := start(t, shoptest.WithLab(t))
	for scheme, orders := range map[string]int{"none": 2, "button": 1} {
		b.startRecipe(scheme, "double-click")
		b.clickInFrame(placeButton)
		b.seeLog("held", 1)
		b.run("%s.querySelector(%q).click()", frame, placeButton)
		b.seeLog("held", orders)
		b.click(".steps [name=release]:enabled")
		b.seeResult(orders, orders)
	}
	for scheme, orders := range map[string]int{"hash-lock": 2, "layered": 1} {
		b.startRecipe(scheme, "lost-response")
		b.clickInFrame(placeButton)
		b.clickInFrame("[data-page=gateway] button, #checkout:has(#unconfirmed:not([hidden])) " + placeButton)
		b.seeResult(2, orders)
	}

	b.startRecipe("unique", "back-resubmit")
	b.clickInFrame(placeButton)
	b.seeInFrame("[data-page=order]")
	b.run("history.back()")
	b.clickInFrame(placeButton)
	b.seeInFrame("[data-outcome=spent]")
	b.seeResult(2, 1)
	assert.Zero(t, shop.Orders())
}

func TestTheShopTheCountAndTheLogShareOneScreen(t *testing.T) {
	axe, err := os.ReadFile("../../../.tools/axe.min.js")
	require.NoError(t, err, "task axe fetches it")
	for language, screen := range map[string][2]int64{"en": {1366, 625}, "zh-CN": {320, 568}} {
		shop, b := start(t, shoptest.WithLab(t))
		b.do(chromedp.EmulateViewport(screen[0], screen[1]))
		b.open("/?lang=" + language)
		inspect := func() {
			b.age(time.Second)
			b.run("%s", axe)
			assert.Empty(t, violations(b))
			assert.LessOrEqual(t, b.eval[int64]("document.documentElement.scrollWidth"), screen[0])
		}
		b.startRecipe("token-lock", "late-lock")
		b.clickInFrame(placeButton)
		b.seeLog("held", 1)
		b.run("document.querySelector('.steps [name=resend]').click()")
		b.seeLog("ended", 1)
		b.run("document.querySelector('.steps [name=release]').click()")
		b.seeResult(2, 2)
		for _, part := range []string{"iframe", "#orders", "#expected", "[data-stage]", ".steps li"} {
			assert.True(t, b.eval[bool](`(e => {
				const box = e.getBoundingClientRect();
				return [box.top + 3, box.bottom - 3].every(y => e.contains(document.elementFromPoint(box.left + box.width/2, y)));
			})(document.querySelector(%q))`, part), "%s is in view at %v", part, screen)
		}
		inspect()

		shop.Settings.Lab.PrivateShops.CloseAll()
		b.see("[data-closed=restarted]")
		b.seeInFrame("[data-closed=restarted]")
		inspect()
		b.do(chromedp.Reload())
		inspect()
	}
}

func TestThePanelOutlastsAPausedRedisAndALostNetwork(t *testing.T) {
	group, err := servers.NewGroup()
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, group.Close()) })
	redis, err := group.Redis()
	require.NoError(t, err)
	b := newTab(t, shoptest.Backend{RedisURL: redis.URL}.Start(t, shoptest.WithLab(t)).URL)
	b.startRecipe("token", "redis-flushed")
	b.see(".keys code")

	redis.Nodes[0].Signal(syscall.SIGSTOP)
	defer redis.Nodes[0].Signal(syscall.SIGCONT)
	b.see(".keys .error")
	redis.Nodes[0].Signal(syscall.SIGCONT)
	b.see(".keys code")

	b.run("const resend = document.querySelector('[name=resend]'); resend.disabled = false; resend.value = 51; resend.click()")
	b.see("#press-failed")
	b.click("#slow")
	b.see("#slow[aria-pressed=true]")
	assert.Zero(t, b.count("#press-failed"))

	b.block("/lab/hand/*")
	b.see("#offline")
	b.block("/nothing")
	b.until("document.querySelector('#offline').hidden")
}

func TestEachDemonstrationPlaysItselfAndCanBeLeftByBack(t *testing.T) {
	for _, demo := range []struct {
		scheme, name     string
		orders, arrivals int
		before           string // what Back shows in the frame
	}{
		{"layered", "double-click", 1, 1, "cart"}, {"hash-lock", "lose-response", 2, 2, "gateway"}, {"layered", "lose-response", 1, 2, "cart"},
	} {
		t.Run(demo.scheme+"/"+demo.name, func(t *testing.T) {
			t.Parallel()
			_, b := start(t, shoptest.WithLab(t))
			b.open("/lab")
			b.click(fmt.Sprintf("form:has([name=scheme][value=%s]) [name=demo][value=%s]", demo.scheme, demo.name))
			b.see("[data-caption=done]")
			b.see(fmt.Sprintf("#orders[data-count='%d']", demo.orders))
			b.seeLog("ended", demo.arrivals)

			b.run("history.back()")
			b.until("%s?.querySelector('[data-page=%s]')", frame, demo.before)
			assert.Equal(t, demo.arrivals, b.count("[data-stage]"))
		})
	}
}
