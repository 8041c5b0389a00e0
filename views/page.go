// Package views draws the shop's pages from typed values, in English or Chinese. It reads no request
// and asks no database.
package views

import (
	"io/fs"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/a-h/templ"

	"oneorder/internal/checkout"
	"oneorder/models"
	"oneorder/models/payments"
	"oneorder/static"
)

// Page is what every page knows.
type Page struct {
	*Locale
	Base      string // the path under which this shop is mounted
	Here      string // where a GET shows this page again, without Base
	Scheme    *checkout.Scheme
	Lab       bool // this request may use the lab
	Cards     Cards
	CartUnits int
	Email     string // of the account that is signed in
	Staff     bool
	// These two are set at the desk: how many payments wait for a person, and the shop's present provider.
	Troubles int64
	Provider payments.Account
	// Restored is set at the desk when a form holds what the agent had typed before they signed in again.
	Restored bool
	// OfferSamples is set for an empty desk in a local demo.
	OfferSamples bool
	// Answer marks a page that may have come under a finger: one that was not opened from the address bar.
	Answer bool

	form string // the ID of a form whose typing the page's links take with them
}

// URL takes a path of this shop, already escaped.
func (p Page) URL(path string) templ.SafeURL { return templ.SafeURL(p.Base + path) }

// With returns this page's URL with one parameter set.
func (p Page) With(name, value string) templ.SafeURL {
	path, rawQuery, _ := strings.Cut(p.Here, "?")
	query, _ := url.ParseQuery(rawQuery) // what cannot be read is left out
	query.Del("lang")
	query.Del("shipped")
	query.Set(name, value)
	return p.URL("/" + strings.TrimLeft(path, "/") + "?" + query.Encode()) // "//x" would be another host
}

func (p Page) otherLocale() *Locale {
	if p.chinese {
		return english
	}
	return chinese
}

// In reports whether this page is under a path.
func (p Page) In(section string) bool { return strings.HasPrefix(p.Here, section) }

// NewsKind is what a page has to say about an order that was just submitted.
type NewsKind string

// The kinds of news.
const (
	JustPlaced      = NewsKind(models.Placed)
	AlreadyPlaced   = NewsKind(models.Replayed)
	ReplaceRepeated = NewsKind("replace-repeated") // "Replace" was pressed, and the new order was there already
	WentThrough     = NewsKind("went-through")     // though its reply never arrived
	KeptFirst       = NewsKind("kept-first")       // the shopper said no to a second one
)

// News is empty if there is none.
type News struct {
	Kind  NewsKind
	Order models.OrderID
	// PayFailure is the code of the error that kept the shopper from the payment page.
	PayFailure string
}

// AtDesk reports whether a path, with or without a query, is one of the desk's.
func AtDesk(path string) bool {
	return path == "/desk" || strings.HasPrefix(path, "/desk/") || strings.HasPrefix(path, "/desk?")
}

// CasePath is where the desk shows a case.
func CasePath(id models.CaseID) string { return "/desk/cases/" + strconv.FormatInt(int64(id), 10) }

// DeskOrderPath is where the desk shows an order.
func DeskOrderPath(id models.OrderID) string { return "/desk" + OrderPath(id) }

// OrderPath is where a shopper sees an order.
func OrderPath(id models.OrderID) string { return "/orders/" + id.Number() }

func productPath(sku string) string { return "/products/" + url.PathEscape(sku) }

var pictures = sync.OnceValue(func() map[string]string {
	urls := map[string]string{}
	files, _ := fs.ReadDir(static.Files, "products") // it is embedded
	for _, file := range files {
		urls[strings.TrimSuffix(file.Name(), ".svg")] = static.URL("products/" + file.Name())
	}
	return urls
})

// pictureURL shows a product that staff added as a parcel.
func pictureURL(sku string) string {
	if url, ok := pictures()[sku]; ok {
		return url
	}
	return pictures()["parcel"]
}
