//go:build unix

package e2e

import (
	"net/http"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/app"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

func TestWithNoSetUpATestPaymentGoesThroughAndSurvivesAKill(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	shop := serve(t, data)
	assert.Contains(t, shop.Output(), "the built-in test provider; no money moves")
	b := shoptest.NewBrowser(t, shop.URL())
	order := b.OrderByCard(b.Fill("mug"))
	shop.Stop(syscall.SIGKILL)
	require.NoError(t, shop.Start())

	assert.Equal(t, "paid", shoptest.StageOf(b.Post("/test-provider/"+order.Session, "card", "pay")))
	order.Cancel()
	assert.Eventually(t, func() bool { return order.Stage() == "refunded" }, time.Minute, 50*time.Millisecond)
}

func TestOutsideALocalDemoThereIsNoTestMoney(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{{"--no-lab"}, {"--lab", "--trusted-proxies", "127.0.0.1"}} {
		data := t.TempDir()
		b := shoptest.NewBrowser(t, serve(t, data, flags...).URL())
		form := b.Fill("mug")
		assert.False(t, form.Values.Has("payment"), flags)
		assert.Equal(t, http.StatusUnprocessableEntity, b.Submit(form.With("payment", "card")).Status)
		assert.Equal(t, http.StatusNotFound, b.Get("/test-provider/page.css").Status)
		assert.NoFileExists(t, filepath.Join(data, app.TestProviderFile))
	}
}

func TestAKillBetweenARefundAndItsCommitRefundsOnce(t *testing.T) {
	t.Parallel()
	data, provider := t.TempDir(), shoptest.NewProvider(t)
	shop := serve(t, data, "--no-lab", "--log-level", "debug", "--stripe-url", provider.URL+"/", "--public-url", "https://shop.example.com/",
		"--stripe-key", " "+shoptest.StripeKey+"\n", "--stripe-webhook-secret", shoptest.WebhookSecret)
	b, db := shoptest.NewBrowser(t, shop.URL()), shoptest.Connect(t, models.Options{Dir: data})
	order := b.OrderByCard(b.Fill("mug"))
	assert.Contains(t, provider.Books().Sessions[0].SuccessURL, "https://shop.example.com/orders/"+order.Number+"/return/")

	gate := shoptest.NewGate(t)
	provider.OnNext("POST /v1/refunds", shoptest.HoldReply(gate))
	provider.Charge(order.Session) // no notice is sent
	order.Cancel()
	gate.Wait()
	shop.Stop(syscall.SIGKILL)
	gate.Open()
	require.Equal(t, []string{"refunding"}, db.Payments())

	require.NoError(t, shop.Start())
	assert.Eventually(t, func() bool { return db.Payments()[0] == "refunded" }, time.Minute, 50*time.Millisecond)
	assert.Len(t, provider.Books().Refunds, 1)
	assert.NotContains(t, shop.Output(), "ofTheTests")
}

func TestAHalfSetUpProviderGetsOnePlainLine(t *testing.T) {
	closed, _ := group.Address()
	whole := []string{
		"ONEORDER_ADDR=127.0.0.1:0", "ONEORDER_STRIPE_KEY=sk_live_hidden", "ONEORDER_STRIPE_WEBHOOK_SECRET=whsec_hidden",
		"ONEORDER_PUBLIC_URL=https://shop.example.com", "ONEORDER_STRIPE_URL=http://" + closed,
	}
	for words, args := range map[string][]string{
		"needs --stripe-webhook-secret;":  {"--stripe-webhook-secret="},
		"needs --public-url":              {"--public-url="},
		"need --stripe-key":               {"--stripe-key="},
		"--public-url must be like https": {"--public-url=shop.example.com"},
		"with no path":                    {"--public-url=https://example.com/shop"},
		"--stripe-url must be like":       {"--stripe-url=" + closed},
		"must use https with a live key":  {"--stripe-url=http://stand-in.invalid"},
		"must be a secret key":            {"--stripe-key=pk_live_hidden"},
	} {
		r := run(t, whole, args...)
		assert.Equal(t, 1, r.code, words)
		assert.Regexp(t, `^oneorder: .*\n$`, r.stderr)
		assert.Contains(t, r.stderr, words)
		assert.NotContains(t, r.stderr+r.stdout, "hidden")
	}
}
