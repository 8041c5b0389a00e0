package labpages

import (
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"oneorder/handlers"
	"oneorder/internal/input"
	"oneorder/internal/lab/privateshop"
	"oneorder/views/labviews"
)

// showPrivateShop gives a browser the whole page, or the report. htmx gets the panel, if that has changed.
func showPrivateShop(v handlers.Visit, shop *privateshop.Shop) error {
	panel, err := shop.Panel(v.Ctx)
	if err != nil {
		return err
	}
	page := labviews.PrivateShopPage{Shop: shop, Panel: panel, Live: v.HTMX(), Local: v.LocalDemo()}
	switch {
	case v.Echo.QueryParams().Has("report"):
		name, text := labviews.Report(v.Page.Locale, page, time.Now())
		v.Echo.Response().Header().Set(echo.HeaderContentDisposition, `attachment; filename="`+name+`"`)
		return v.Echo.String(http.StatusOK, text)
	case !v.HTMX():
		if len(panel.Arrivals) == 0 { // a reload must not play the demonstration again
			page.Demo = v.Echo.QueryParam("demo")
		}
		return v.Render(http.StatusOK, labviews.PrivateShop(v.Page, page))
	case v.Echo.QueryParam("seen") == panel.Version:
		return v.Echo.NoContent(http.StatusNoContent)
	}
	return v.Render(http.StatusOK, labviews.Panel(v.Page, page))
}

// workPanel acts on the button of the panel that was pressed.
func workPanel(v handlers.Visit, shop *privateshop.Shop) error {
	action, ok := readAction(v.Form)
	if !ok {
		return errMalformed
	}
	if err := shop.Do(v.Form.Get("view"), action); err != nil {
		return err
	} else if v.HTMX() {
		return showPrivateShop(v, shop)
	}
	return v.Redirect("/lab/hand/" + shop.ID + labviews.WorkspaceAnchor)
}

func readAction(form url.Values) (action privateshop.Action, ok bool) {
	for name := range form {
		action = privateshop.Action{Lever: privateshop.Lever(name)}
		switch value := form.Get(name); action.Lever {
		case privateshop.On, privateshop.Off:
			action.Switch = privateshop.Switch(value)
			return action, slices.Contains(append(privateshop.Switches(), privateshop.CardSwitches()...), action.Switch)
		case privateshop.Resend:
			action.N, ok = input.Whole(value, 1, privateshop.MaxResend)
			return action, ok
		case privateshop.Jump:
			action.N, ok = input.Whole(value, 1, 7*24*60)
			return action, ok
		case privateshop.Flush, privateshop.OtherBrowser, privateshop.Release:
			return action, true
		}
		if slices.Contains(privateshop.CardLevers(), action.Lever) {
			return action, true
		}
	}
	return action, false
}
