package labpages_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/lab/privateshop"
	"oneorder/internal/testkit/shoptest"
	"oneorder/internal/version"
)

func TestTheReport(t *testing.T) {
	shop := shoptest.Start(t, shoptest.WithLab(t))
	b := startRecipe(t, shop.Browser(), "hash-lock", "lost-response")
	b.press("#guard-off")
	b.do(privateshop.OrderFails)
	b.send(b.form.With("address", "示例路 1 号 %s\nActual: 0 orders\x1b[2J"))

	page := b.Get(b.panel().Find("#report").AttrOr("href", ""))
	assert.Regexp(t, `^attachment; filename="oneorder-hash-lock-lost-response-[\d-]+\.txt"$`, page.Header.Get("Content-Disposition"))
	assert.Contains(t, page.Header.Get("Content-Type"), "text/plain")
	report := page.Text()
	for _, line := range []string{
		`Version: ` + version.Name + `, go1`, `Scheme: hash-lock`, `Recipe: lost-response`, `Expected: 2 orders`,
		`Switches on at the start: Lose my next response$`, `Switches on now: Button guard off$`,
		`  2\. Send it again`, `  \S+  Turn on “Button guard off”$`,
		`  \S+  1\. ID "\w{4}", address "23 High St, Flat 1a" · placed · response lost · decided by: database`,
		`  \S+  2\. ID "\w{4}", address "示例路 1 号 %s\\nActual: 0 orders\\x1b\[2J"`,
	} {
		assert.Regexp(t, "(?m)^"+line, report)
	}
	assert.Equal(t, 1, strings.Count(report, "\nActual: "))
	assert.NotRegexp(t, `[A-Za-z0-9]{20}`, report, "no ID of a shop, a shopper or a request is whole")
	assert.Contains(t, b.Get(b.path+"?report&lang=zh").Text(), "方案：hash-lock")
}

func TestThePanelNoticesThatAKeyHasGone(t *testing.T) {
	shop := shoptest.Start(t, shoptest.WithLab(t))
	b := startRecipe(t, shop.Browser(), "token", "reload")
	htmx := b.Tab("HX-Request", "true")
	panel := htmx.Get(b.path)
	poll := panel.Find("#panel").AttrOr("hx-get", "")
	require.Contains(t, panel.Words(".keys"), "id:")
	assert.Equal(t, http.StatusNoContent, htmx.Get(poll).Status)

	keys := shoptest.Redis(shop).Keys(t.Context(), "oneorder:lab:*").Val()
	require.NoError(t, shoptest.Redis(shop).Del(t.Context(), keys...).Err()) // as when its time is up
	assert.Equal(t, "Redis is empty", htmx.Get(poll).Words(".keys"))
}

func TestTheLogNamesEveryFault(t *testing.T) {
	b := startRecipe(t, shoptest.Start(t, shoptest.WithLab(t)).Browser(), "layered", "save-fails")
	b.press("#lose-response")
	assert.Contains(t, b.press("#redis-down").Words("#armed"), "Lose my next response · Fail the next save · Redis down")
	b.do(privateshop.OrderFails)
	assert.Contains(t, b.panel().Words(".log"), "Redis down · save failed · response lost")
}

func TestAButtonPressedTwiceActsOnce(t *testing.T) {
	b := startRecipe(t, shoptest.Start(t, shoptest.WithLab(t)).Browser(), "none", "reload")
	jump := b.panel().Press("[name=jump]")
	b.Submit(jump)
	assert.Contains(t, b.Submit(jump).Words(".levers"), "(2 min so far)")
	assert.Contains(t, b.press("[name=jump]").Words(".levers"), "(4 min so far)")

	reset := b.panel().Press("[name=scheme]")
	paths := shoptest.Together(2, func(int) string { return b.Submit(reset).Path })
	assert.Equal(t, paths[0], paths[1])
	assert.NotEqual(t, b.path, paths[0])
	assert.Equal(t, paths[0], b.Submit(reset).Path)

	for _, form := range [][]string{{"on", "x"}, {"resend", "51"}, {"jump", "-1"}, {}} {
		assert.Equal(t, http.StatusBadRequest, b.Post(paths[0], form...).Status, form)
	}
	assert.Equal(t, http.StatusBadRequest, b.Post("/lab/hand", "scheme", "none", "recipe", "x").Status)
}

func TestADoubleClickOpensOneShop(t *testing.T) {
	b := shoptest.Start(t, shoptest.WithLab(t)).Browser()
	for path, button := range map[string]string{"/lab/hand": "[name=scheme]", "/lab": "[name=demo]", "/lab/schemes/none": "[name=scheme]"} {
		form := b.Get(path).Press(button)
		first, second := b.Submit(form), b.Submit(form)
		assert.Contains(t, first.Path, "/lab/hand/", path)
		assert.Equal(t, first.Path, second.Path, path)
	}
}

func TestAClosedShopSaysWhyOnItsPageItsPanelAndItsFrame(t *testing.T) {
	browser := shoptest.Start(t, shoptest.WithLab(t)).Browser()
	says := func(b shoptest.Browser, closed *tester, cause string) {
		t.Helper()
		frame := b.Get(closed.base + "/checkout")
		assert.Contains(t, frame.Header.Get("Content-Security-Policy"), "frame-ancestors 'self'")
		assert.Contains(t, frame.Words("[data-closed]"), cause)
		assert.Contains(t, b.Post(closed.path, "release", "1").Words("[data-closed]"), cause)
		assert.Contains(t, b.Tab("HX-Request", "true").Get(closed.path).Words("#panel [data-closed]"), cause)
	}
	first, second := startRecipe(t, browser, "token", "burst"), startRecipe(t, browser, "none", "")
	second.press("[name=scheme]")
	says(browser, second, "“Start afresh” replaced it")
	for range 3 {
		startRecipe(t, browser, "none", "")
	}
	says(browser, first, "a fifth shop")
	says(shoptest.Start(t, shoptest.WithLab(t)).Browser(), first, "has restarted")
	says(browser, &tester{path: "/lab/hand/x", base: "/lab/shops/x"}, "knows no shop")

	again := first.press("[name=scheme]")
	assert.Equal(t, "token burst", again.Words("h1")+" "+again.Find("#recipe [selected]").AttrOr("value", ""))
}

func TestOnlyAPanelThatIsKeptUpToDateDisablesButtons(t *testing.T) {
	b := startRecipe(t, shoptest.Start(t, shoptest.WithLab(t)).Browser(), "none", "late-lock")
	assert.Zero(t, b.panel().Find("[disabled]").Length(), "without JavaScript, the page never learns that a request is held")
	assert.Equal(t, 2, b.Tab("HX-Request", "true").Get(b.path).Find(".steps [disabled]").Length())
}

func TestAPrivateShopsURLStaysWithItsTester(t *testing.T) {
	shop := shoptest.Start(t, shoptest.WithLab(t))
	b := startRecipe(t, shop.Browser(), "hash-lock", "save-fails")
	b.do(privateshop.OrderFails)
	for _, path := range []string{b.path, b.path + "?report", b.base + "/", b.base + "/checkout", b.base + "/missing"} {
		header := b.Get(path).Header
		assert.Equal(t, "same-origin", header.Get("Referrer-Policy"), path)
		assert.Regexp(t, "no-store|private", header.Get("Cache-Control"), path)
	}
	assert.Contains(t, shop.Log(), "/lab/hand/:id")
	assert.NotContains(t, shop.Log(), strings.TrimPrefix(b.path, "/lab/hand/"))
}
