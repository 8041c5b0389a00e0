//go:build integration

package browser

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/testkit/shoptest"
)

// finger is one way to double-tap.
type finger struct {
	phone, script bool
	gap           time.Duration
	edge          string // where on the screen the button is scrolled to
}

func (f finger) String() string {
	return fmt.Sprintf("phone=%t,script=%t,%s,%s", f.phone, f.script, f.gap, f.edge)
}

// fingers gives the nth button both screens, one with JavaScript and one without, and rotates the rest.
// The buttons with which a double tap can cost money get both screens both ways.
func fingers(n int, costly bool) []finger {
	gap := func(i int) time.Duration { return time.Duration(1+(n+i)%4) * 100 * time.Millisecond }
	edge := func(i int) string { return []string{"end", "center", "start"}[(n+i)%3] }
	if costly {
		return []finger{{true, true, gap(0), "end"}, {false, true, gap(1), "end"}, {true, false, gap(2), edge(0)}, {false, false, gap(3), edge(1)}}
	}
	return []finger{{true, n%2 == 0, gap(0), edge(0)}, {false, n%2 != 0, gap(2), edge(1)}}
}

// localDemo makes a shop show every button, also the one for sample cases.
func localDemo(s *app.Settings) { s.LocalDemo = true }

func TestADoubleTapOnAnyButtonHasOneEffect(t *testing.T) {
	for n, button := range allButtons() {
		for _, finger := range fingers(n, button.costly) {
			t.Run(button.name+"/"+finger.String(), func(t *testing.T) {
				t.Parallel()
				testDoubleTap(t, button, finger)
			})
		}
	}
}

func testDoubleTap(t *testing.T, button button, finger finger) {
	shop, b := startInShell(t, localDemo)
	s := scene{b, shop, []string{"mug"}}
	if finger.phone {
		b.asPhone()
	} else {
		b.asLaptop()
		s.goods = []string{"mug", "lamp", "tote", "bowl"}
	}
	if !finger.script {
		b.withoutJavaScript()
	}
	b.stopClock()
	button.prepare(s)
	b.see(button.selector)
	b.age(time.Second)
	posts := recordPosts(shop)

	b.doubleTap(b.scrollTo(shown(button.selector)+"[0]", finger.edge), finger.gap)
	// Without JavaScript the old page can send its form twice, which the shop must take as one press.
	sent := posts()
	require.LessOrEqual(t, len(slices.Compact(slices.Clone(sent))), 1, "the second tap pressed another button: %q", sent)
	require.Equal(t, button.want, rows(shop, button.query))

	// With another layout, any of the answer's buttons could have been under the finger.
	b.age(finger.gap)
	b.tapEveryButton()
	require.Equal(t, sent, posts())

	b.press(deliberateTarget(b))
}

// Here the first reply is late, so the second tap meets the old page, and the browser sends its form again.
func TestADoubleTapOnASlowPageHasOneEffectAndShowsNoError(t *testing.T) {
	for _, button := range allButtons() {
		if button.selector == cancelLink { // A link sends no form.
			continue
		}
		t.Run(button.name, func(t *testing.T) {
			t.Parallel()
			shop, b := startInShell(t, localDemo)
			b.withoutJavaScript()
			button.prepare(scene{b, shop, []string{"mug"}})
			b.age(time.Second)
			b.tapTwiceBeforeAReply(shop, button.selector)
			assert.Equal(t, button.want, rows(shop, button.query))
			assert.Empty(t, b.eval[[]string]("%s.map(e => e.innerText)", shown(".notice.bad, [data-page=error]")))
		})
	}
}

// tapTwiceBeforeAReply holds back the reply to the first tap, so the page that comes is the answer to the second.
func (b tab) tapTwiceBeforeAReply(shop *shoptest.Shop, selector string) {
	b.t.Helper()
	gate, at := shop.NewGate(), b.aim(selector)
	onNextPost(shop, func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), r)
		gate.Pass()
	})
	b.answered(func() {
		b.tap(at)
		gate.Wait()
		b.tap(at)
	})
}

// tapEveryButton fails if a button, a tick box, or a link away from an order's news responds.
func (b tab) tapEveryButton() {
	b.t.Helper()
	const controls = "button, [type=checkbox], main:has([data-news]) a, " + cancelLink
	b.run(`window.responded = () => document.body.firstElementChild !== page || ticked() !== before;
		const ticked = () => [...document.querySelectorAll("[type=checkbox]")].map(box => box.checked).join();
		const page = document.body.firstElementChild, before = ticked()`)
	for i := range b.count(controls) {
		control := fmt.Sprintf("%s[%d]", shown(controls), i)
		html := b.eval[string]("%s.outerHTML", control)
		b.tap(b.scrollTo(control, "center"))
		b.settle()
		require.True(b.t, b.eval[bool]("window.responded?.() === false"), "a second tap pressed %s", html)
	}
}

// deliberateTarget is what a person might press next: a button if the page has one, and else a link.
func deliberateTarget(b tab) string {
	if b.count("main button") > 0 {
		return "main button"
	}
	return "main a"
}

// recordPosts returns a function that lists the path and body of every POST from now on.
func recordPosts(shop *shoptest.Shop) func() []string {
	var mu sync.Mutex
	var posts []string
	shop.OnRequest.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			body, _ := io.ReadAll(r.Body) // The browser may have given this request up.
			r.Body = io.NopCloser(bytes.NewReader(body))
			mu.Lock()
			posts = append(posts, r.URL.Path+" "+string(body))
			mu.Unlock()
		}
		next.ServeHTTP(w, r)
	})
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(posts)
	}
}
