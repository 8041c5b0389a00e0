//go:build integration

package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/animation"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// All tabs share these two processes. chromium is the browser that shoppers have. headlessShell is the same
// page engine with no browser around it, where a tab costs half as much but there is no autofill.
var chromium, headlessShell context.Context

// Each tab's profile gets a window, for which Chromium would start two more processes: one draws the address
// bar's suggestions, and one is a spare. No page uses them, and they cost almost as much as a short test.
// The list replaces chromedp's own, which is its first two names.
const disabledFeatures = "Translate,BlinkGenPropertyTrees," +
	"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,SpareRendererForSitePerProcess"

func startChromium(options ...chromedp.ExecAllocatorOption) (browser context.Context, stop func()) {
	options = append(options, chromedp.DefaultExecAllocatorOptions[:]...)
	options = append(options, chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-features", disabledFeatures),
		chromedp.Flag("allow-pre-commit-input", true)) // Chromium would drop taps until a page is painted, and so hide faults.
	if os.Geteuid() == 0 { // Chromium does not start as root otherwise.
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	browser, _ = chromedp.NewContext(allocator)
	if err := chromedp.Do(browser); err != nil {
		stop()
		log.Panic("starting Chromium: ", err)
	}
	return browser, stop
}

// newTab opens a Chromium tab in a profile of its own.
func newTab(t *testing.T, site string) tab { return openTab(chromium, t, site) }

// newShellTab is newTab for the tests that go through every button or page, and so open hundreds of tabs.
func newShellTab(t *testing.T, site string) tab { return openTab(headlessShell, t, site) }

func openTab(browser context.Context, t *testing.T, site string) tab {
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewBrowserContext())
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
	p := &chromiumPage{ctx: ctx}
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		switch event.(type) {
		case *page.EventFrameRequestedNavigation, *page.EventFrameStartedLoading:
			p.leaving.Store(true)
		case *page.EventFrameStoppedLoading:
			p.leaving.Store(false)
		}
	}))
	return tab{t, site, p}
}

// chromiumPage drives a tab through the DevTools protocol.
type chromiumPage struct {
	ctx     context.Context
	touch   bool
	leaving atomic.Bool // Another page has been asked for, and has not finished loading.
}

func (p *chromiumPage) navigate(url string) error { return chromedp.Do(p.ctx, chromedp.Navigate(url)) }

func (p *chromiumPage) evaluate(script string) (json.RawMessage, error) {
	return chromedp.Run(p.ctx, chromedp.Evaluate[json.RawMessage](script, chromedp.EvalAwaitPromise))
}

func (p *chromiumPage) tap(at point) error {
	if p.touch {
		return errors.Join(p.moveFinger(input.DispatchTouchEventTypeTouchStart, &input.TouchPoint{X: at.X, Y: at.Y}),
			p.moveFinger(input.DispatchTouchEventTypeTouchEnd))
	}
	return chromedp.Do(p.ctx, chromedp.MouseClickXY(at.X, at.Y))
}

// moveFinger does not wait long, because Chromium never acknowledges a touch whose page is replaced under it.
func (p *chromiumPage) moveFinger(kind input.DispatchTouchEventType, points ...*input.TouchPoint) error {
	ctx, cancel := context.WithTimeout(p.ctx, 2*time.Second)
	defer cancel()
	_, err := chromedp.Call(ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	return err
}

func (p *chromiumPage) typeKeys(keys string) error {
	for _, key := range keys {
		if err := p.strike(key, false); err != nil {
			return err
		}
	}
	return nil
}

// strike sends a key's text with its keydown event, as a keyboard does, so that a page can cancel both.
// chromedp.KeyEvent sends the text apart. A key that repeats is not released.
func (p *chromiumPage) strike(r rune, repeat bool) error {
	key := kb.Keys[r]
	event := input.DispatchKeyEventParams{
		Type: input.DispatchKeyEventTypeKeyDown, Key: key.Key, Code: key.Code, Text: key.Text, WindowsVirtualKeyCode: key.Windows, AutoRepeat: &repeat,
	}
	if _, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, event); err != nil || repeat {
		return err
	}
	event.Type = input.DispatchKeyEventTypeKeyUp
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, event)
	return err
}

func (p *chromiumPage) stopAnimations() error {
	if _, err := chromedp.Call(p.ctx, animation.Enable, cdp.Empty{}); err != nil {
		return err
	}
	_, err := chromedp.Call(p.ctx, animation.SetPlaybackRate, animation.SetPlaybackRateParams{PlaybackRate: 0})
	return err
}

// The rest of this file works only on a Chromium tab.

func (b tab) devTools() context.Context { return b.driver.(*chromiumPage).ctx }

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.devTools(), steps...))
}

func (b tab) call[P, R any](command cdp.Command[P, R], params P) R {
	b.t.Helper()
	result, err := chromedp.Call(b.devTools(), command, params)
	require.NoError(b.t, err)
	return result
}

// asPhone makes the tab a small touch screen, on which every click is a finger's tap.
func (b tab) asPhone() {
	b.do(chromedp.EmulateViewport(390, 720, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.driver.(*chromiumPage).touch = true
}

func (b tab) asLaptop() { b.do(chromedp.EmulateViewport(1366, 657)) }

func (b tab) colours(scheme string) {
	b.call(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
}

func (b tab) withoutJavaScript() {
	b.call(emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
}

// block makes every request fail whose path matches a pattern with stars.
func (b tab) block(pattern string) {
	b.call(network.SetBlockedURLs, network.SetBlockedURLsParams{URLPatterns: []*network.BlockPattern{{URLPattern: b.site + pattern, Block: true}}})
}

// holdEnter sends what the keyboard sends again and again while Enter stays down.
func (b tab) holdEnter() { require.NoError(b.t, b.driver.(*chromiumPage).strike('\r', true)) }

func (b tab) screenshot(file string, take chromedp.Action[[]byte]) {
	picture, err := chromedp.Run(b.devTools(), take)
	require.NoError(b.t, err)
	require.NoError(b.t, os.WriteFile(file, picture, 0o600))
}
