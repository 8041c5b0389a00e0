//go:build integration

// Package browser tests the shop in headless Chromium.
package browser

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
)

var chromium context.Context

func TestMain(m *testing.M) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 { // Chromium does not start as root otherwise
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	chromium, _ = chromedp.NewContext(allocator)
	if err := chromedp.Do(chromium); err != nil {
		log.Panic("starting Chromium: ", err)
	}
	m.Run()
}

// tab is a page in a browser profile of its own.
type tab struct {
	t    *testing.T
	ctx  context.Context
	site string
}

func newTab(t *testing.T, site string) tab {
	ctx, closeTab := chromedp.NewContext(chromium, chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 900)))
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if text := fmt.Sprint(message); err == nil && (strings.Contains(text, "Content Security Policy") || strings.Contains(text, "Uncaught")) {
				t.Error("in the console:", text)
			}
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, 4*time.Minute)
	t.Cleanup(cancel)
	return tab{t, ctx, site}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, steps...))
}

func eval[T any](b tab, script string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...), chromedp.EvalAwaitPromise))
	require.NoError(b.t, err)
	return value
}

func (b tab) run(script string, args ...any) { eval[bool](b, "{"+script+"}; true", args...) }

// until outlasts navigations, during which there is no page to ask.
func (b tab) until(condition string, args ...any) {
	b.t.Helper()
	script := "document.readyState === 'complete' && Boolean(" + fmt.Sprintf(condition, args...) + ")"
	require.Eventually(b.t, func() bool {
		holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script))
		return holds
	}, 40*time.Second, 10*time.Millisecond, script)
}

func (b tab) see(selector string) {
	b.t.Helper()
	b.until("document.querySelector(%q)?.checkVisibility()", selector)
}

func (b tab) text(selector string) string {
	b.t.Helper()
	b.see(selector)
	return eval[string](b, "document.querySelector(%q).innerText", selector)
}

func (b tab) open(path string) { b.do(chromedp.Navigate(b.site + path)) }

// centre scrolls to an element, and returns where to click on it.
func (b tab) centre(selector string) (x, y float64) {
	b.t.Helper()
	b.see(selector)
	at := eval[[2]float64](b, `{ const e = document.querySelector(%q); e.scrollIntoView({block: "center", inline: "center"});
		const r = e.getClientRects()[0]; [r.x + r.width/2, r.y + r.height/2] }`, selector)
	return at[0], at[1]
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(b.centre(selector)))
}

func (b tab) set(selector, value string) {
	b.see(selector)
	b.run("document.querySelector(%q).value = %q", selector, value)
}

const placeButton = ".choices button:not([hidden])"

// fill leaves the checkout open, with one of each product and the sample details.
func (b tab) fill(skus ...string) {
	for _, sku := range skus {
		b.open("/products/" + sku)
		b.click("form.row button")
		b.see(".cart")
	}
	b.open("/checkout")
	sample := shopper.Sample()
	for field, value := range map[string]string{"#name": sample.Name, "#country": sample.Country, "#phone": sample.Phone, "#address": sample.Address} {
		b.set(field, value)
	}
}

func (b tab) order(skus ...string) {
	b.fill(skus...)
	b.click(placeButton)
	b.see("[data-news=placed]")
}

func (b tab) signIn(email, password string) {
	b.open("/signin")
	b.set("#email", email)
	b.set("#password", password)
	b.click(".actions button")
	b.see(".overview")
}

func (b tab) grey() bool { return eval[bool](b, "document.querySelector(%q).disabled", placeButton) }

func (b tab) colours(scheme string) {
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	require.NoError(b.t, err)
}

func (b tab) withoutJavaScript() {
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	require.NoError(b.t, err)
}

func (b tab) assertFocusOn(selector string) {
	b.t.Helper()
	b.until("document.activeElement.matches(%q)", selector)
	assert.False(b.t, b.grey())
}
