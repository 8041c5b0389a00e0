package labpages

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"oneorder/handlers"
	"oneorder/internal/checkout"
	"oneorder/internal/input"
	"oneorder/internal/lab/privateshop"
	"oneorder/views/labviews"
)

// testerCookie tells whose private shops are whose, for the limit on each tester.
const testerCookie = "tester"

func showSchemeChoice(v handlers.Visit) error {
	return v.Render(http.StatusOK, labviews.SchemeChoice(v.Page))
}

// openPrivateShop also resets one: a new shop replaces the one that the form names.
func (p pages) openPrivateShop(v handlers.Visit) error {
	scheme := checkout.SchemeNamed(v.Form.Get("scheme"))
	if scheme == nil {
		return errMalformed
	}
	p.shops.Close(v.Form.Get("replace"))
	tester := cmp.Or(v.Cookie(testerCookie), rand.Text())
	v.SetCookie(testerCookie, tester)
	shop, err := p.shops.Open(v.Ctx, tester, scheme)
	if err != nil {
		return explain(err)
	}
	path := "/lab/hand/" + shop.ID
	if demo := v.Form.Get("demo"); demo != "" {
		shop.Set(privateshop.Slow, true)
		shop.Set(privateshop.LoseResponse, demo == string(privateshop.LoseResponse))
		path += "?demo=" + url.QueryEscape(demo)
	}
	return v.Redirect(path)
}

// withPrivateShop adapts a handler that needs the private shop that the path names.
func (p pages) withPrivateShop(handle func(handlers.Visit, *privateshop.Shop) error) func(handlers.Visit) error {
	return func(v handlers.Visit) error {
		err := p.shops.Use(v.Echo.Param("id"), func(shop *privateshop.Shop) error { return handle(v, shop) })
		if errors.Is(err, privateshop.ErrNotFound) && v.HTMX() {
			// The panel polls during a reset too, and a redirect here could overtake the one to the new shop.
			return v.Render(http.StatusOK, labviews.ClosedPanel(v.Page))
		}
		return explain(err)
	}
}

// showPrivateShop gives a browser the whole page. htmx gets the panel, if that has changed.
func showPrivateShop(v handlers.Visit, shop *privateshop.Shop) error {
	panel, err := shop.Panel(v.Ctx)
	if err != nil {
		return err
	}
	page := labviews.PrivateShopPage{Shop: shop, Panel: panel}
	switch {
	case !v.HTMX():
		if len(panel.Arrivals) == 0 { // a reload must not play the demonstration again
			page.Demo = v.Echo.QueryParam("demo")
		}
		return v.Render(http.StatusOK, labviews.PrivateShop(v.Page, page))
	case v.Echo.QueryParam("seen") == strconv.Itoa(panel.Version):
		return v.Echo.NoContent(http.StatusNoContent)
	}
	return v.Render(http.StatusOK, labviews.Panel(v.Page, page))
}

// workPanel acts on the button of the panel that was pressed.
func workPanel(v handlers.Visit, shop *privateshop.Shop) (err error) {
	switch form := v.Form; {
	case form.Has("on"):
		shop.Set(privateshop.Switch(form.Get("on")), true)
	case form.Has("off"):
		shop.Set(privateshop.Switch(form.Get("off")), false)
	case form.Has("release"):
		shop.Release()
	case form.Has("flush"):
		err = shop.Flush()
	case form.Has("resend"):
		copies, ok := input.Whole(form.Get("resend"), 1, privateshop.MaxResend)
		if !ok {
			return errMalformed
		}
		shop.Resend(copies)
	case form.Has("jump"):
		minutes, ok := input.Whole(form.Get("jump"), 1, 7*24*60)
		if !ok {
			return errMalformed
		}
		err = shop.Jump(time.Duration(minutes) * time.Minute)
	}
	if err != nil {
		return err
	} else if v.HTMX() {
		return showPrivateShop(v, shop)
	}
	return v.Redirect("/lab/hand/" + shop.ID)
}

// servePrivateShop passes a request on to a private shop. If a switch loses it, the answer is a
// gateway's 504. Just hanging up would not do, because Chromium then resends the POST by itself.
func (p pages) servePrivateShop(c echo.Context) error {
	return explain(p.shops.Use(c.Param("id"), func(shop *privateshop.Shop) error {
		var lostForm url.Values
		http.StripPrefix(shop.Base(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			lostForm = shop.Serve(w, r)
		})).ServeHTTP(c.Response(), c.Request())
		if lostForm == nil {
			return nil
		}
		v := p.router.FramedVisit(c)
		return v.Render(http.StatusGatewayTimeout, labviews.Gateway(v.Page, shop.Base(), lostForm))
	}))
}
