package handlers

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"oneorder/views"
)

// askStaffToSignIn answers a request to the desk from someone who is not signed in as staff. An action
// is not replayed after the sign-in, because the order or case may have changed by then.
func (v *visit) askStaffToSignIn() error {
	v.keepTyping()
	if v.account.ID != "" {
		return errNotStaff
	}
	return v.redirect(views.SignInPath("/signin", v.deskPage(), v.c.Request().Method == http.MethodPost))
}

// deskPage returns the page of the desk that the agent asked for, or else the one whose button they pressed.
func (v *visit) deskPage() string {
	r := v.c.Request()
	page := r.URL.RequestURI()
	if from, err := url.Parse(r.Referer()); err == nil && r.Method == http.MethodPost && from.Host == r.Host {
		if here := strings.TrimPrefix(from.RequestURI(), v.Base); views.AtDesk(here) {
			page = here
		}
	}
	page = returnPath(page)
	// A form's address, such as /desk/orders/X/ship, belongs to the page above it.
	for views.AtDesk(page) {
		bare, _, _ := strings.Cut(page, "?")
		if hasPage(v.c.Echo(), bare) {
			return page
		}
		page = path.Dir(bare)
	}
	return "/desk"
}

// hasPage reports whether a GET of the path has a route.
func hasPage(e *echo.Echo, path string) bool {
	fits := func(pattern, part string) bool { return pattern == part || strings.HasPrefix(pattern, ":") }
	return slices.ContainsFunc(e.Routes(), func(route *echo.Route) bool {
		return route.Method == http.MethodGet && slices.EqualFunc(strings.Split(route.Path, "/"), strings.Split(path, "/"), fits)
	})
}

// returnPath is localPath for a page with a query, which it encodes anew. It is empty for any other site.
func returnPath(page string) string {
	bare, rawQuery, _ := strings.Cut(page, "?")
	if localPath(bare, "") == "" {
		return ""
	}
	query, _ := url.ParseQuery(rawQuery) // what cannot be read is left out
	query.Del("lang")                    // or it would undo a switch on the sign-in page
	page = bare + "?" + query.Encode()
	const restOfURL = 100 // the sign-in's own URL has to hold the page, and stay within maxURL
	if len(query) == 0 || len(url.QueryEscape(page)) > maxURL-restOfURL {
		return bare
	}
	return page
}

// drawDeskError is the error page for any address of the desk.
func (v *visit) drawDeskError(f failure) error {
	// An address without a route has reached no handler, so nobody has looked at the cookie yet.
	if token := v.cookie(signInCookie); token != "" && (f.status == http.StatusNotFound || f.status == http.StatusMethodNotAllowed) {
		v.account, _ = v.Accounts.SignedIn(v.ctx, token) // it is only for the page's header
		v.view.Email, v.view.Staff = v.account.Email, v.isStaff()
	}
	page := v.deskPage()
	if v.c.Request().Method == http.MethodPost {
		v.view.Here = page
	}
	return v.render(f.status, views.DeskError(v.view, f.status, f.code, v.retry(f), page))
}
