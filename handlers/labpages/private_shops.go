package labpages

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"oneorder/handlers"
	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/cashiers"
	"oneorder/internal/lab/privateshop"
	"oneorder/views/labviews"
)

// testerCookie tells whose private shops are whose, for the limit on each tester.
const testerCookie = "tester"

func showSchemeChoice(v handlers.Visit) error {
	return v.Render(http.StatusOK, labviews.SchemeChoice(v.Page, v.LocalDemo()))
}

// openPrivateShop also resets one: a new shop replaces the one that the form names.
func (p pages) openPrivateShop(v handlers.Visit) error {
	setup, err := p.readSetup(v)
	if err != nil {
		return err
	}
	v.SetCookie(testerCookie, setup.Tester)
	shop, err := p.shops.Start(v.Ctx, setup)
	if err != nil {
		return err
	}
	path, demo := "/lab/hand/"+shop.ID, v.Form.Get("demo")
	if demo != "" {
		path += "?demo=" + url.QueryEscape(demo)
	}
	if demo != "" || setup.Recipe.Name != "" || setup.Cashier != nil {
		err = p.shops.Use(shop.ID, func(shop *privateshop.Shop) error {
			shop.FillCart(v.Echo.Response(), v.Echo.Request())
			return nil
		})
	}
	if err != nil {
		return err
	}
	return v.Redirect(path + labviews.WorkspaceAnchor)
}

func (p pages) readSetup(v handlers.Visit) (setup privateshop.Setup, err error) {
	setup = privateshop.Setup{
		Scheme: checkout.SchemeNamed(v.Form.Get("scheme")), Tester: cmp.Or(v.Cookie(testerCookie), rand.Text()),
		Replaces: v.Form.Get("replace"), View: v.Form.Get("view"),
	}
	if setup.Scheme == nil {
		return setup, errMalformed
	}
	if setup.Cashier, err = readCashier(v); err != nil {
		return setup, err
	}
	if demo := v.Form.Get("demo"); demo != "" {
		setup.Recipe.Switches = []privateshop.Switch{privateshop.Slow}
		if demo == string(privateshop.LoseResponse) {
			setup.Recipe.Switches = append(setup.Recipe.Switches, privateshop.LoseResponse)
		}
	} else if name := v.Form.Get("recipe"); name != "" {
		var known bool
		if setup.Recipe, known = privateshop.RecipeNamed(setup.Recipes(), name); !known {
			return setup, errMalformed
		}
		setup.Expected = p.expect(v, setup.Column(), name)
	}
	return setup, nil
}

// readCashier returns nil if the form asks for a shop that takes no cards.
func readCashier(v handlers.Visit) (*cashiers.Cashier, error) {
	name := v.Form.Get("cashier")
	cashier := cashiers.Named(name)
	if name != "" && cashier == nil {
		return nil, errMalformed
	} else if cashier != nil && !v.LocalDemo() {
		return nil, handlers.Failure(http.StatusForbidden, "cards-only-local", 0)
	}
	return cashier, nil
}

// expect runs a recipe's cell of the grid. If that fails, the recipe is still worth following.
func (p pages) expect(v handlers.Visit, column, row string) *lab.Run {
	// A second click cancels this request, and may then get the shop that it opens.
	run, err := p.runner.Named(context.WithoutCancel(v.Ctx), column, row)
	if err != nil || run.Verdict == lab.Failed {
		return nil
	}
	return run
}

// withPrivateShop adapts a handler that needs the private shop that the path names.
func (p pages) withPrivateShop(handle func(handlers.Visit, *privateshop.Shop) error) handler {
	return func(v handlers.Visit) error {
		id := v.Echo.Param("id")
		err := p.shops.Use(id, func(shop *privateshop.Shop) error { return handle(v, shop) })
		switch {
		case !errors.Is(err, privateshop.ErrNotFound):
			return err
		case v.HTMX():
			// The panel polls during a reset too, and a redirect here could overtake the one to the new shop.
			return v.Render(http.StatusOK, labviews.ClosedPanel(v.Page, p.shops.Closing(id)))
		}
		v.Page.Here = "/lab/hand/" + url.PathEscape(id) // after a POST too
		return v.Render(http.StatusNotFound, labviews.ClosedShop(v.Page, p.shops.Closing(id)))
	}
}

// servePrivateShop passes a request on to a private shop. If a switch loses it, the answer is a
// gateway's 504. Just hanging up would not do, because Chromium then resends the POST by itself.
func (p pages) servePrivateShop(c echo.Context) error {
	err := p.shops.Use(c.Param("id"), func(shop *privateshop.Shop) error {
		var lostForm url.Values
		http.StripPrefix(shop.Base(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			lostForm = shop.Serve(w, r)
		})).ServeHTTP(c.Response(), c.Request())
		if lostForm == nil {
			return nil
		}
		v := p.router.FramedVisit(c)
		// Back can show the answer to a POST only from the browser's cache.
		c.Response().Header().Set(echo.HeaderCacheControl, "private, no-cache")
		return v.Render(http.StatusGatewayTimeout, labviews.Gateway(v.Page, shop.Base(), lostForm))
	})
	if !errors.Is(err, privateshop.ErrNotFound) {
		return err
	}
	v := p.router.FramedVisit(c)
	if v.HTMX() { // the checkout would take an error for a lost reply, and offer to try again
		return v.Redirect("/lab/shops/" + url.PathEscape(c.Param("id")) + "/")
	}
	return v.Render(http.StatusNotFound, labviews.ClosedFrame(v.Page, p.shops.Closing(c.Param("id"))))
}
