//go:build integration

package browser

import (
	"crypto/rand"
	"time"

	"github.com/stretchr/testify/require"
)

// A page that answers a press ignores the pointer for a moment, by the CSS animation "arm". On a busy
// machine a test's second tap could come after that moment, so the tests set the page's clock themselves.

// stopClock makes every later page stay as young as it arrived, until age is called.
func (b tab) stopClock() {
	b.t.Helper()
	require.NoError(b.t, b.driver.stopAnimations())
}

// age makes the page behave as if it had been showing for so long.
func (b tab) age(d time.Duration) {
	b.t.Helper()
	b.run("for (const animation of document.getAnimations()) animation.currentTime = %d", d.Milliseconds())
}

// answered does something that must bring another page, and waits for that page.
func (b tab) answered(act func()) {
	b.t.Helper()
	mark := rand.Text()
	b.run("document.body.firstElementChild.mark = %q", mark)
	act()
	b.until("document.body.firstElementChild.mark !== %q", mark)
}

// settle returns when the page has dealt with all earlier input, and has no request in flight.
func (b tab) settle() {
	b.t.Helper()
	b.typeKeys(shiftKey) // Input is handled in order, and this key does nothing.
	b.until("!document.querySelector('.htmx-request')")
	if p, ok := b.driver.(*chromiumPage); ok && p.leaving.Load() {
		require.Eventually(b.t, func() bool { return !p.leaving.Load() }, patience, 10*time.Millisecond)
	}
}

// doubleTap taps one place twice. The second tap meets the old page or its answer, whichever is there.
func (b tab) doubleTap(at point, gap time.Duration) {
	b.t.Helper()
	b.answered(func() {
		second := time.After(gap)
		b.tap(at)
		<-second
		b.tap(at)
	})
	b.settle()
}
