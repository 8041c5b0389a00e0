package shopper

import (
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"oneorder/internal/htmlform"
)

// Page is where a request ended, after any redirect.
type Page struct {
	*goquery.Document
	Status   int
	Header   http.Header
	Path     string
	Redirect *http.Response // that led here, if one did
}

// IsOrder reports whether this is an order's own page.
func (p *Page) IsOrder() bool { return p.Find("main[data-page=order]").Length() > 0 }

// Order is the number of the order that the page shows or names, if any.
func (p *Page) Order() string { return p.Find("[data-order]").AttrOr("data-order", "") }

// Outcome is what the page says of a submission, in the checkout's own terms.
func (p *Page) Outcome() string {
	return p.Find("[data-news]").AttrOr("data-news", p.Find("[data-outcome]").AttrOr("data-outcome", ""))
}

// Words is the text under a selector, with runs of space made one.
func (p *Page) Words(selector string) string {
	return strings.Join(strings.Fields(p.Find(selector).Text()), " ")
}

// Form returns what a browser would send for the first form that matches.
func (p *Page) Form(selector string) Form {
	element := p.Find(selector).First()
	form := Form{Action: element.AttrOr("action", ""), Values: url.Values{}, Greys: element.Is("[data-grey]")}
	for _, field := range htmlform.Read(element).FieldsWithoutButton() {
		form.Values.Add(field.Name, field.Value)
	}
	return form
}

// Press returns the form of the first button that matches, as that button would send it.
func (p *Page) Press(selector string) Form {
	button := p.Find(selector).First()
	form := p.Form("form:has(" + selector + ")")
	if id, ok := button.Attr("form"); ok {
		form = p.Form("#" + id)
	}
	if name, ok := button.Attr("name"); ok {
		form.Values.Set(name, button.AttrOr("value", ""))
	}
	return form
}

// Form is a form as it is sent.
type Form struct {
	Action string
	Values url.Values
	Greys  bool // its button greys out, in a browser with JavaScript
}

// With returns a copy with one field changed.
func (f Form) With(name string, values ...string) Form {
	f.Values = maps.Clone(f.Values)
	f.Values[name] = values
	return f
}
