package external

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
)

// answer is where an exchange ended.
type answer struct {
	statuses  []int // of each redirect, and then of the page
	method    string
	url       *url.URL
	header    http.Header
	body      []byte
	elsewhere string // the origin of a redirect that would have left this machine
}

// status is 0 if no answer came.
func (a answer) status() int {
	if len(a.statuses) == 0 {
		return 0
	}
	return a.statuses[len(a.statuses)-1]
}

func (a answer) refused() bool { return a.status() >= http.StatusBadRequest }

// followed reports whether there were redirects, and all of them stayed on this machine.
func (a answer) followed() bool { return len(a.statuses) > 1 && a.elsewhere == "" }

// forwards is the number of redirects by which the request was sent on unchanged, before the shop
// took it. Frameworks do that for a missing trailing slash.
func (a answer) forwards() (n int) {
	for n < len(a.statuses)-1 && keepsRequest(a.statuses[n]) {
		n++
	}
	return n
}

func keepsRequest(status int) bool {
	return status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
}

func (a answer) page() (*goquery.Document, error) {
	root, err := html.ParseWithOptions(bytes.NewReader(a.body), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, fmt.Errorf("the page cannot be read: %w", err)
	}
	return goquery.NewDocumentFromNode(root), nil
}

// trail is the answer in a few words, such as "303 → 200 /thanks".
func (n *network) trail(a answer) string {
	statuses := make([]string, len(a.statuses))
	for i, status := range a.statuses {
		statuses[i] = strconv.Itoa(status)
	}
	trail := strings.Join(statuses, " → ")
	if a.elsewhere != "" {
		trail += " to " + n.secrets.mask(a.elsewhere) + ", not followed"
	} else if a.followed() {
		trail += " " + n.secrets.mask(a.url.EscapedPath())
	}
	return trail
}

// quote is the answer with the words that a person would read on it, any alert first.
func (n *network) quote(a answer) string {
	if a.elsewhere != "" {
		return n.trail(a) + " (" + errElsewhere.Error() + ")"
	}
	words := strings.TrimSpace(string(a.body))
	isMarkup := strings.Contains(a.header.Get("Content-Type"), "html") || strings.HasPrefix(words, "<")
	if page, err := a.page(); err == nil && isMarkup {
		page.Find("head, script, style, template, nav, select, svg").Remove()
		page.Find("body *").AfterHtml(" ")
		alerts := page.Find(`[role=alert], [class*=error]`).Not("html, body, main, form").Remove()
		words = alerts.First().Text() + " " + page.Text()
	}
	return n.trail(a) + ": " + n.secrets.beginning(words)
}
