package labpages

import (
	"net/http"

	"oneorder/handlers"
	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/cashiers"
	"oneorder/views/labviews"
)

// run plays the scenario that the path names.
func (p pages) run(v handlers.Visit, schemeName string) (*lab.Run, error) {
	run, err := p.runner.Named(v.Ctx, schemeName, v.Echo.Param("scenario"))
	return run, explain(err)
}

func (p pages) showTimeline(v handlers.Visit) error {
	schemes := []string{v.Echo.Param("scheme")}
	if beside := v.Echo.QueryParam("beside"); beside != "" {
		schemes = append(schemes, beside)
	}
	var runs []*lab.Run
	for _, scheme := range schemes {
		run, err := p.run(v, scheme)
		if err != nil {
			return err
		}
		runs = append(runs, run)
	}
	return v.Render(http.StatusOK, labviews.Timelines(v.Page, runs))
}

func (p pages) showScheme(v handlers.Visit) (err error) {
	if cashier := cashiers.Named(v.Echo.Param("scheme")); cashier != nil {
		return p.showCashier(v, cashier)
	}
	page := labviews.SchemePage{Scheme: checkout.SchemeNamed(v.Echo.Param("scheme"))}
	if page.Scheme == nil {
		return errNotFound
	}
	if page.Runs, err = p.runner.Grid(v.Ctx, []*checkout.Scheme{page.Scheme}, lab.Scenarios()); err != nil {
		return explain(err)
	}
	if page.File, page.Source, err = page.Scheme.Source(); err != nil {
		return err
	}
	return v.Render(http.StatusOK, labviews.Scheme(v.Page, page))
}
