package labpages

import (
	"net/http"

	"oneorder/handlers"
	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/cardgrid"
	"oneorder/internal/lab/cashiers"
	"oneorder/views/labviews"
)

// showScheme explains a column of either grid: a scheme, or a cashier.
func (p pages) showScheme(v handlers.Visit) (err error) {
	if cashier := cashiers.Named(v.Echo.Param("scheme")); cashier != nil {
		return p.showCashier(v, cashier)
	}
	page := labviews.SchemePage{Scheme: checkout.SchemeNamed(v.Echo.Param("scheme"))}
	if page.Scheme == nil {
		return errNotFound
	}
	if page.Runs, err = p.runner.Grid(v.Ctx, []*checkout.Scheme{page.Scheme}, lab.Scenarios()); err != nil {
		return err
	}
	if page.File, page.Source, err = page.Scheme.Source(); err != nil {
		return err
	}
	return v.Render(http.StatusOK, labviews.Scheme(v.Page, page))
}

func (p pages) showCashier(v handlers.Visit, cashier *cashiers.Cashier) (err error) {
	page := labviews.CashierPage{Cashier: cashier}
	if page.Runs, err = p.runner.Payments(v.Ctx, []*cashiers.Cashier{cashier}, cardgrid.Scenarios()); err != nil {
		return err
	}
	if page.Source, err = cashier.Source(); err != nil {
		return err
	}
	return v.Render(http.StatusOK, labviews.Cashier(v.Page, page))
}
