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

// Details is what a shopper types into the checkout.
type Details struct {
	Name    string `json:"name"`
	Phone   string `json:"phone"`
	Country string `json:"country"`
	Address string `json:"address"`
}

// Sample returns made-up details, with a number that is reserved for fiction.
func Sample() Details { return Details{"Sample Shopper", "07700 900123", "GB", "23 High St, Flat 1a"} }

// Neighbour returns another shopper's made-up details.
func Neighbour() Details { return Details{"Second Shopper", "07700 900456", "GB", "7 Mill Lane"} }

// OtherFlat is the Sample at another address, for which the textbook's 32-bit hash is the same.
func OtherFlat() Details {
	d := Sample()
	d.Address = "23 High St, Flat 2B"
	return d
}

func (d Details) values() url.Values {
	return url.Values{"name": {d.Name}, "phone": {d.Phone}, "country": {d.Country}, "address": {d.Address}}
}
