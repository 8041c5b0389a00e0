//go:build integration

// Package browser tests the shop in headless Chromium and Firefox.
package browser

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
)

func TestMain(m *testing.M) {
	var stop func()
	chromium, stop = startChromium()
	defer stop()
	headlessShell, stop = startChromium(chromedp.ExecPath("chromium-headless-shell"))
	defer stop()
	shoptest.Main(m)
}

// driver is what both browsers can do. Taps and keys are real input, which the browser aims itself.
type driver interface {
	navigate(url string) error
	evaluate(expression string) (json.RawMessage, error)
	tap(at point) error
	typeKeys(keys string) error
	// stopAnimations holds the animations of every later page at their start.
	stopAnimations() error
}

const enterKey, tabKey, shiftKey = kb.Enter, kb.Tab, kb.Shift

// patience is how long a test waits for a page on a busy machine.
const patience = 40 * time.Second

// point is a place on the screen, in CSS pixels.
type point struct{ X, Y float64 }

// tab is a page in a browser profile of its own. Its methods fail the test on an error.
type tab struct {
	t      *testing.T
	site   string
	driver driver
}

func (b tab) eval[T any](expression string, args ...any) (value T) {
	b.t.Helper()
	text, err := b.driver.evaluate(fmt.Sprintf(expression, args...))
	require.NoError(b.t, err)
	require.NoError(b.t, json.Unmarshal(text, &value))
	return value
}

func (b tab) run(script string, args ...any) {
	b.t.Helper()
	b.eval[bool]("(() => {"+script+"\n; return true })()", args...)
}

// until outlasts navigations, during which there is no page to ask.
func (b tab) until(condition string, args ...any) {
	b.t.Helper()
	script := "document.readyState === 'complete' && Boolean(" + fmt.Sprintf(condition, args...) + ")"
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if holds, _ := b.driver.evaluate(script); string(holds) == "true" {
			return
		}
	}
	b.t.Fatalf("never true: %s\nThe page says: %s", script, b.eval[string]("location.href + '\\n' + document.body.innerText"))
}

// shown is an expression for the visible elements that match.
func shown(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility())", selector)
}

func (b tab) see(selector string) {
	b.t.Helper()
	b.until("%s.length", shown(selector))
}

func (b tab) count(selector string) int {
	b.t.Helper()
	return b.eval[int]("%s.length", shown(selector))
}

func (b tab) text(selector string) string {
	b.t.Helper()
	b.see(selector)
	return b.eval[string]("%s[0].innerText", shown(selector))
}

func (b tab) value(selector string) string {
	b.t.Helper()
	b.see(selector)
	return b.eval[string]("%s[0].value", shown(selector))
}

func (b tab) set(selector, value string) {
	b.t.Helper()
	b.see(selector)
	b.run("%s[0].value = %q", shown(selector), value)
}

func (b tab) open(path string) {
	b.t.Helper()
	require.NoError(b.t, b.driver.navigate(b.site+path))
}

// scrollTo brings an element to the "start", "center" or "end" of the screen, and returns its middle.
func (b tab) scrollTo(element, edge string) point {
	b.t.Helper()
	return b.eval[point](`(e => {
		e.scrollIntoView({block: %q, inline: "center", behavior: "instant"});
		const box = e.getClientRects()[0];
		return {X: box.x + box.width/2, Y: box.y + box.height/2};
	})(%s)`, edge, element)
}

// aim waits until an element takes clicks, and returns where to click on it.
func (b tab) aim(selector string) point {
	b.t.Helper()
	b.until("%s.slice(0, 1).some(e => getComputedStyle(e).pointerEvents !== 'none')", shown(selector))
	return b.scrollTo(shown(selector)+"[0]", "center")
}

func (b tab) tap(at point) {
	b.t.Helper()
	require.NoError(b.t, b.driver.tap(at))
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.tap(b.aim(selector))
}

func (b tab) typeKeys(keys string) {
	b.t.Helper()
	require.NoError(b.t, b.driver.typeKeys(keys))
}
