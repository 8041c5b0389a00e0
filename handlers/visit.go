package handlers

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"oneorder/models"
	"oneorder/models/accounts"
	"oneorder/views"
)

// visit is one request from a browser: who sent it, and what every page needs.
type visit struct {
	*server
	c       echo.Context
	ctx     context.Context
	view    views.Page
	form    url.Values // the body of a POST, or see restoreTyping; never the query string
	guest   models.ShopperID
	account accounts.Account // empty unless signed in
	cart    models.Cart
}

const visitKey = "visit"

// page adapts a handler that needs a visit.
func (s *server) page(handle func(*visit) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		v := s.newVisit(c)
		if err := v.readForm(); err != nil {
			return err
		}
		if err := v.identifyWithCart(); err != nil {
			return err
		}
		return handle(v)
	}
}

func (s *server) newVisit(c echo.Context) *visit {
	v := &visit{server: s, c: c, ctx: c.Request().Context()}
	c.Set(visitKey, v)
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	v.view = views.Page{Locale: v.locale(), Base: s.Base, Here: "/", Scheme: s.Checkout.Scheme, Lab: s.servesLab(c.Request()), Cards: s.cards(c.Request())}
	v.view.Answer = c.Request().Header.Get("Sec-Fetch-Site") != "none" || c.Request().Method == http.MethodPost
	if c.Request().Method != http.MethodPost && len(c.Request().RequestURI) <= maxURL {
		v.view.Here = c.Request().URL.RequestURI()
	}
	return v
}

// locale goes by the switch, then by the last use of the switch, then by the browser.
func (v *visit) locale() *views.Locale {
	if chosen := cmp.Or(v.form.Get("lang"), v.c.QueryParam("lang")); chosen != "" {
		locale := views.LocaleFor(chosen)
		v.setCookie(languageCookie, locale.Tag)
		return locale
	} else if chosen := v.cookie(languageCookie); chosen != "" {
		return views.LocaleFor(chosen)
	}
	return views.LocaleFor(v.c.Request().Header.Get("Accept-Language"))
}

func (v *visit) readForm() error {
	r := v.c.Request()
	if r.Method != http.MethodPost {
		return nil
	}
	if err := r.ParseForm(); err != nil {
		return errors.Join(errMalformed, err)
	}
	v.form = r.PostForm
	if v.form.Has("lang") {
		v.view.Locale = v.locale()
	}
	return nil
}

// param returns a path parameter. Echo leaves it escaped when the path has an unusual escape.
func param(c echo.Context, name string) string {
	if unescaped, err := url.PathUnescape(c.Param(name)); err == nil && c.Request().URL.RawPath != "" {
		return unescaped
	}
	return c.Param(name)
}

// pageNumber counts from zero, though the URL counts from one.
func (v *visit) pageNumber() int {
	n, _ := strconv.ParseUint(v.c.QueryParam("page"), 10, 24)
	return max(0, int(n)-1)
}

// render draws into a buffer, so that a failure is still a clean error.
func (v *visit) render(status int, view templ.Component) error {
	buffer := templ.GetBuffer()
	defer templ.ReleaseBuffer(buffer)
	if err := view.Render(context.WithoutCancel(v.ctx), buffer); err != nil {
		return err
	}
	v.c.Response().Header().Set(echo.HeaderContentLength, strconv.Itoa(buffer.Len()))
	return v.c.HTMLBlob(status, buffer.Bytes())
}

func (v *visit) htmx() bool { return v.c.Request().Header.Get("HX-Request") == "true" }

// swap tells htmx which element of the reply replaces its twin on the page. static/shop.js takes a
// reply without this header for a gateway's, and keeps it off the page.
func (v *visit) swap(selector string) {
	if v.htmx() {
		v.c.Response().Header().Set("HX-Retarget", selector)
		v.c.Response().Header().Set("HX-Reselect", selector)
	}
}

var plainPath = regexp.MustCompile(`^(/|(/[a-zA-Z0-9_-]+)+)$`)

// localPath returns a path from a request only if it is safe to redirect to: one of this shop, never another host.
func localPath(path, otherwise string) string {
	if len(path) <= maxURL && plainPath.MatchString(path) {
		return path
	}
	return otherwise
}

// redirect sends the browser to a path of this shop.
func (v *visit) redirect(path string) error { return v.redirectTo(v.Base + path) }

// redirectTo never answers 307, which would repeat the POST. htmx would follow a 303 and swap the
// page in; HX-Redirect navigates, and leaves the button grey until the next page shows.
func (v *visit) redirectTo(address string) error {
	if v.htmx() {
		v.c.Response().Header().Set("HX-Redirect", address)
		return v.c.NoContent(http.StatusOK)
	}
	return v.c.Redirect(http.StatusSeeOther, address)
}
