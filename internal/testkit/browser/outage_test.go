//go:build integration

package browser

import (
	"net/http"
	"net/http/httptest"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/servers"
	"oneorder/internal/testkit/shoptest"
)

// onNextPost answers one submission in the shop's stead.
func onNextPost(shop *shoptest.Shop, answer func(http.ResponseWriter, *http.Request, http.Handler)) {
	shop.OnRequest.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodPost {
			next.ServeHTTP(w, r)
			return
		}
		shop.OnRequest.Clear()
		answer(w, r, next)
	})
}

// loseRequest is a gateway that cannot reach the shop.
func loseRequest(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.WriteHeader(http.StatusBadGateway)
	_, _ = w.Write([]byte("<html><h1>502 Bad Gateway</h1></html>"))
}

// loseReply is a gateway that gives up on a request which the shop then completes.
func loseReply(w http.ResponseWriter, r *http.Request, shop http.Handler) {
	shop.ServeHTTP(httptest.NewRecorder(), r)
	w.WriteHeader(http.StatusGatewayTimeout)
	_, _ = w.Write([]byte("<html><h1>504 Gateway Timeout</h1></html>"))
}

// client is a browser in which more or less of the page's script works.
type client struct {
	name  string
	setUp func(tab)
	htmx  bool // Whether the form stays on the screen when a gateway answers.
}

var clients = []client{
	{"script", func(tab) {}, true},
	{"no script", tab.withoutJavaScript, false},
	{"shop.js blocked", func(b tab) { b.block("/static/shop.js*") }, false},
	{"no submitter", func(b tab) {
		b.call(page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: "delete SubmitEvent.prototype.submitter"})
	}, false},
}

// intent is what a press of one of the checkout's buttons must come to, however often it has to be tried.
type intent struct {
	name         string
	prepare      func(scene)
	button       string
	orders, cart string
	page         string // A selector for the page on which it ends.
	canOrder     bool
}

const confirmed = "[data-news]:not(:has(.caution))"

var intents = []intent{
	{"place", scene.atCheckout, placeButton, "placed", "", confirmed, true},
	{"again", scene.atQuestion, choice("again"), "placed placed", "", confirmed, true},
	{"keep", scene.atQuestion, choice("keep"), "placed", "", "[data-news=kept-first]", false},
	{"replace", scene.atCorrection, choice("replace"), "cancelled placed", "", confirmed, true},
	{"separate", scene.atCorrection, choice("separate"), "placed placed", "", confirmed, true},
	{"adjust", scene.atShortage, choice("adjust"), "", "mug:1", "[data-outcome=adjusted]", false},
	{"edit", scene.atCheckout, editButton, "", "mug:1", "#cart", false},
}

// eachIntent runs a test for every button in every client.
func eachIntent(t *testing.T, test func(*testing.T, intent, client)) {
	for _, intent := range intents {
		for _, client := range clients {
			t.Run(intent.name+"/"+client.name, func(t *testing.T) { test(t, intent, client) })
		}
	}
}

func (i intent) begin(t *testing.T, shop *shoptest.Shop, client client) scene {
	s := scene{newShellTab(t, shop.URL), shop, []string{"mug"}}
	client.setUp(s.tab)
	i.prepare(s)
	return s
}

// tryAgain follows the page's advice, which must leave no other way to go wrong.
func (i intent) tryAgain(s scene) {
	s.t.Helper()
	require.Equal(s.t, 1, s.count(".notice"))
	assert.Contains(s.t, s.text(".notice"), "safe to try again")
	if i.canOrder {
		assert.Contains(s.t, s.text(".notice"), "you will not get it twice")
	} else {
		assert.Contains(s.t, s.text(".notice"), "orders nothing")
	}
	require.Equal(s.t, "Try again", s.text(".choices"))
	s.press(".choices button")
}

func (i intent) assertDoneOnce(s scene) {
	s.t.Helper()
	assert.Equal(s.t, i.orders, rows(s.shop, statuses))
	assert.Equal(s.t, i.cart, rows(s.shop, cartLines))
	s.see(i.page)
}

func TestEveryCheckoutButtonKeepsItsMeaningThroughAGatewayError(t *testing.T) {
	for name, gateway := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){"502": loseRequest, "504": loseReply} {
		t.Run(name, func(t *testing.T) {
			eachIntent(t, func(t *testing.T, intent intent, client client) {
				t.Parallel()
				s := intent.begin(t, shoptest.Start(t), client)
				onNextPost(s.shop, gateway)
				if client.htmx && intent.button != editButton {
					s.clickAfterReading(intent.button)
					s.see("#unconfirmed")
					intent.tryAgain(s)
				} else {
					// The gateway's own page gives no advice, and people reload it.
					s.press(intent.button)
					assert.Contains(t, s.text("h1"), name)
					s.do(chromedp.Reload())
				}
				intent.assertDoneOnce(s)
			})
		})
	}
}

func TestEveryCheckoutButtonKeepsItsMeaningWhileTheDatabaseIsDown(t *testing.T) {
	t.Parallel()
	group, err := servers.NewGroup()
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, group.Close()) })
	postgres, err := group.Postgres("fsync=off")
	require.NoError(t, err)
	backend := shoptest.Backend{NewDatabase: postgres.NewDatabase}

	eachIntent(t, func(t *testing.T, intent intent, client client) {
		s := intent.begin(t, backend.Start(t), client)
		before := rows(s.shop, statuses)
		func() {
			postgres.Stop(syscall.SIGINT)
			defer func() { require.NoError(t, postgres.Start()) }()
			s.press(intent.button)
			intent.tryAgain(s) // The button must survive a second failure too.
		}()
		require.NoError(t, servers.Await(s.shop.Pool().Ping))
		require.Equal(t, before, rows(s.shop, statuses))

		// Each connection that the outage has cut may fail one more request.
		for tries := 0; s.count(intent.page) == 0; tries++ {
			require.Less(t, tries, 6)
			if s.count("#checkout") > 0 {
				intent.tryAgain(s)
			} else {
				require.Contains(t, s.text("main"), "safe to try again")
				s.do(chromedp.Reload())
			}
		}
		intent.assertDoneOnce(s)
	})
}
