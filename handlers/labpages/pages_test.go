package labpages_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/checkout"
	"oneorder/internal/testkit/shoptest"
)

func TestMain(m *testing.M) { shoptest.Main(m) }

func TestTheLabsPages(t *testing.T) {
	assert.Equal(t, http.StatusNotFound, shoptest.Start(t).Browser().Get("/lab").Status)

	shop := shoptest.Start(t, shoptest.WithLab(t))
	b := shop.Browser().Tab("Accept-Language", "zh")
	assert.Equal(t, 1, b.Get("/").Find("header a[href='/lab']").Length())
	assert.Equal(t, len(checkout.Schemes())*21, b.Get(b.Get("/lab").Find(".actions .quiet").AttrOr("href", "")).Find("td[data-run]").Length())
	assert.Equal(t, "重复 2 2 单 “下单成功”", b.Get("/lab/cells/hash-lock/lost-response").Words(".is-duplicate"))
	assert.Equal(t, 2, b.Get("/lab/runs/hash-lock/lost-response?beside=layered").Find(".timeline").Length())
	for _, path := range []string{"/lab/runs/x/reload", "/lab/runs/none/x", "/lab/runs/none/reload?beside=x", "/lab/schemes/x", "/lab/hand/x", "/lab/shops/x/"} {
		assert.Equal(t, http.StatusNotFound, b.Get(path).Status, path)
	}
	for _, scheme := range checkout.Schemes() {
		page := b.Get("/lab/schemes/" + scheme.Name)
		_, source, err := scheme.Source()
		require.NoError(t, err)
		assert.Equal(t, strings.TrimSpace(source), strings.TrimSpace(page.Find(".source").Text()))
		assert.Contains(t, page.Find(".source .kd").Text(), "var", "lab.css colours keywords by this class")
		assert.Equal(t, 21, page.Find(".cells a").Length())
	}
	assert.Zero(t, shop.Orders())
}

type privateShop struct {
	t            *testing.T
	path         string
	tester, shop shoptest.Browser
}

func openPrivateShop(t *testing.T, shop *shoptest.Shop, scheme string) privateShop {
	tester := shop.Browser()
	page := tester.Post("/lab/hand", "scheme", scheme)
	base, _, _ := strings.Cut(page.Find("iframe").AttrOr("src", ""), "/?")
	return privateShop{t, page.Path, tester, tester.At(shop.URL + base)}
}

func (b privateShop) press(name, value string) { b.tester.Post(b.path, name, value) }

func (b privateShop) await(selector, words string) {
	b.t.Helper()
	require.EventuallyWithT(b.t, func(c *assert.CollectT) {
		assert.Regexp(c, words, b.tester.Get(b.path).Words(selector))
	}, 30*time.Second, 5*time.Millisecond)
}

func TestAPrivateShopsSwitches(t *testing.T) {
	shop := shoptest.Start(t, shoptest.WithLab(t))
	other := openPrivateShop(t, shop, "token")
	othersForm := other.shop.Fill("mug")

	for name, try := range map[string]func(privateShop){
		"lose the request, then the response": func(b privateShop) {
			form := b.shop.Fill("mug")
			b.press("on", "lose-request")
			b.press("on", "lose-response")
			page := b.shop.Submit(b.shop.Submit(form).Form("form"))
			assert.Equal(b.t, http.StatusGatewayTimeout, page.Status)
			b.await("#orders", "^1 order")
			b.shop.Place(page.Form("form"))
			b.await(".log", `3\..*placed.*398.*2\..*placed.*response lost.*399.*1\..*request lost`)
		},
		"fail, Redis down, then resend": func(b privateShop) {
			form := b.shop.Fill("mug")
			for _, fault := range []string{"fail-save", "redis-down"} {
				b.press("on", fault)
				assert.Equal(b.t, http.StatusServiceUnavailable, b.shop.Submit(form).Status)
			}
			b.press("off", "redis-down")
			b.press("resend", "1")
			b.await("#orders", "^1 order")
		},
		"hold while the lock expires": func(b privateShop) {
			form := b.shop.Fill("mug")
			b.press("on", "hold-before")
			held := b.shop.Start(form)
			b.await(".keys", "lock:")
			b.await(".log", "held before")
			assert.Equal(b.t, "busy", b.shop.Submit(form).Outcome())
			b.press("jump", "2")
			b.shop.Place(form)
			b.press("release", "1")
			assert.True(b.t, held().IsOrder())
			b.await("#orders", "^2 orders")
		},
		"empty Redis while held after the commit, then reset": func(b privateShop) {
			form := b.shop.Fill("mug")
			b.press("on", "hold-after")
			held := b.shop.Start(form)
			b.await(".log", "held after")
			b.await("#orders", "^1 order")
			b.press("flush", "1")
			b.await(".keys", "Redis is empty")
			assert.Equal(b.t, "0 orders", b.tester.Submit(b.tester.Get(b.path).Press("[name=scheme]")).Words("#orders"))
			assert.True(b.t, held().IsOrder())
			assert.Equal(b.t, http.StatusNotFound, b.shop.Get("/").Status)
		},
	} {
		t.Run(name, func(t *testing.T) { try(openPrivateShop(t, shop, "hash-lock")) })
	}

	other.shop.Place(othersForm) // nobody emptied its Redis
	assert.Zero(t, shop.Orders())
}

func TestAPrivateShopHasAnOpenDeskAndAGuardThatCanBeTakenOff(t *testing.T) {
	shop := shoptest.Start(t, shoptest.WithLab(t))
	b := openPrivateShop(t, shop, "layered")
	desk := b.shop.Get("/desk")
	assert.Equal(t, 4, desk.Find(".queue li").Length())
	assert.Contains(t, desk.Words(".queue"), "Confirmed on purpose")
	assert.Equal(t, "/signin?next=%2Fdesk", b.tester.Get("/desk").Path, "the real desk stays shut")
	for _, link := range b.shop.Get("/").Find("a[href^='/'], form").EachIter() {
		assert.True(t, strings.HasPrefix(link.AttrOr("href", link.AttrOr("action", "")), "/lab/shops/"))
	}

	assert.True(t, b.shop.Fill("mug").Greys)
	b.press("on", "guard-off")
	assert.False(t, b.shop.Fill().Greys)
	assert.Contains(t, b.tester.Get("/cart").Words("main"), "empty")
}

func TestAReloadMakesNoRun(t *testing.T) {
	shop := shoptest.Start(t, shoptest.WithLab(t))
	b := shop.Browser()
	for _, path := range []string{"/lab/conclusion", "/lab/schemes/token", "/lab/lesson/interview", "/lab/lesson/lock?guess=ok", "/lab/runs/none/burst"} {
		require.Equal(t, http.StatusOK, b.Get(path).Status, path)
		t.Run(path, func(t *testing.T) {
			t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing")) // a run could not make its database
			assert.Equal(t, http.StatusOK, b.Get(path).Status)
		})
	}
}
