package testprovider

import (
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/a-h/templ"
)

//go:embed page.css
var pageCSS string

// Pages serves the payment pages, at the root of whatever it is mounted on. Their links are relative.
func (p *Provider) Pages() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /page.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		_, _ = fmt.Fprint(w, pageCSS) // the browser may have left
	})
	mux.HandleFunc("GET /{id}", func(w http.ResponseWriter, r *http.Request) {
		s, err := p.Session(r.PathValue("id"))
		draw(w, r, s, err)
	})
	mux.HandleFunc("POST /{id}", func(w http.ResponseWriter, r *http.Request) {
		press, again := p.Pay, ""
		if r.PostFormValue("card") == "decline" {
			press, again = p.Decline, "?declined"
		}
		s, err := press(r.PathValue("id"))
		if err != nil {
			draw(w, r, s, err)
			return
		}
		next := s.ID + again
		if s.Paid() {
			next = s.SuccessURL
		}
		w.Header().Set("Location", next) // http.Redirect would resolve it against a path that has lost its prefix
		w.WriteHeader(http.StatusSeeOther)
	})
	return mux
}

func draw(w http.ResponseWriter, r *http.Request, s Session, err error) {
	w.Header().Set("Cache-Control", "no-store")
	if refused, ok := errors.AsType[*refusal](err); ok {
		http.Error(w, "The test provider has no such payment page.", refused.status)
	} else if err != nil {
		http.Error(w, "The test provider cannot read its books. It is safe to try again.", http.StatusServiceUnavailable)
	} else {
		templ.Handler(page(s, wordsFor(s.Locale), r.URL.Query().Has("declined"))).ServeHTTP(w, r)
	}
}

// words is the page's text in one language. The provider is not the shop, and shares no messages with it.
type words struct {
	tag, symbol, name, noMoney, noCard, pay, decline, leave, declined, paid, expired, back string
}

func wordsFor(locale string) words {
	if strings.HasPrefix(locale, "zh") {
		return words{
			tag: "zh-CN", symbol: "US$", name: "测试支付服务", noMoney: "测试付款，不会产生任何真实扣款。",
			noCard: "真实的支付服务会在这里请您输入银行卡。请选择这张卡的结果。",
			pay:    "付款", decline: "模拟银行拒付", leave: "不付款，返回商店", declined: "银行拒绝了这张卡，没有扣款。您可以再试一次。",
			paid: "这笔款项已经付过了。", expired: "付款页面已关闭，无法再付款。", back: "返回商店",
		}
	}
	return words{
		tag: "en", symbol: "$", name: "Test provider", noMoney: "This is a test payment. No money moves.",
		noCard: "A real provider would ask for your card here. Choose what that card does.",
		pay:    "Pay", decline: "Decline the card", leave: "Leave without paying", declined: "The card was declined, and nothing was charged. You can try again.",
		paid: "This has been paid already.", expired: "This page has been closed, and cannot be paid any more.", back: "Back to the shop",
	}
}

func (w words) money(cents int64) string {
	return fmt.Sprintf("%s%d.%02d", w.symbol, cents/100, cents%100)
}
