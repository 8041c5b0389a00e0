package handlers

import (
	"context"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"oneorder/views"
)

// Section adds another package's pages to the shop, which so need not import that package. The
// pages get the shop's middleware, language, header and error pages.
type Section func(Router)

// Router takes a Section's routes.
type Router struct {
	server *server
	echo   *echo.Echo
	serves func(*http.Request) bool // any other request gets a 404
}

// Get adds a page.
func (r Router) Get(path string, handle func(Visit) error) {
	r.echo.Match([]string{http.MethodGet, http.MethodHead}, path, r.page(handle), r.guard)
}

// Post adds the target of a form.
func (r Router) Post(path string, handle func(Visit) error) {
	r.echo.POST(path, r.page(handle), r.guard)
}

// Any adds a handler that gets the request untouched, whatever its method.
func (r Router) Any(path string, handle echo.HandlerFunc) { r.echo.Any(path, handle, r.guard) }

// FramedVisit lets a handler of Any draw a page, which the shop's other pages may show in a frame.
func (r Router) FramedVisit(c echo.Context) Visit {
	c.Response().Header().Set(echo.HeaderContentSecurityPolicy, r.server.contentPolicy(true))
	return r.server.newVisit(c).export()
}

func (r Router) page(handle func(Visit) error) echo.HandlerFunc {
	return r.server.page(func(v *visit) error { return handle(v.export()) })
}

func (r Router) guard(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !r.serves(c.Request()) {
			return echo.ErrNotFound
		}
		return next(c)
	}
}

// Visit is what a Section sees of one request from a browser.
type Visit struct {
	Echo echo.Context
	Ctx  context.Context
	Page views.Page
	Form url.Values // the body of a POST

	visit *visit
}

func (v *visit) export() Visit { return Visit{v.c, v.ctx, v.view, v.form, v} }

// Render answers with a page or a part of one.
func (v Visit) Render(status int, view templ.Component) error { return v.visit.render(status, view) }

// Redirect sends the browser to a path of this shop.
func (v Visit) Redirect(path string) error { return v.visit.redirect(path) }

// HTMX reports whether htmx sent the request.
func (v Visit) HTMX() bool { return v.visit.htmx() }

// LocalDemo reports whether this is a direct request to a local demo.
func (v Visit) LocalDemo() bool { return v.visit.isLocalDemo(v.Echo.Request()) }

// Cookie returns "" for a cookie that the browser did not send.
func (v Visit) Cookie(name string) string { return v.visit.cookie(cookie(name)) }

// SetCookie sets one that lasts as long as browsers allow.
func (v Visit) SetCookie(name, value string) { v.visit.setCookie(cookie(name), value) }

// Fail is for a handler that shows an error in its own way. It logs the error if it is unexpected.
func (v Visit) Fail(err error) (status int, code string) {
	f := v.visit.fail(v.Echo, err)
	return f.status, f.code
}

// Failure returns an error that is answered with this status and the message "error."+code.
// retryAfter is in seconds, or zero if trying again will not help.
func Failure(status int, code string, retryAfter int) error {
	return sectionError{failure{status, code, retryAfter}}
}

type sectionError struct{ failure }

func (e sectionError) Error() string { return e.code }
