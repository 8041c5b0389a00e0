package handlers

import (
	"net/http"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/models"
	"oneorder/views"
)

// showLab leaves each cell to fetch its own run, unless a browser without JavaScript asks for all.
func showLab(v *visit) (err error) {
	var runs []*lab.Run
	if v.c.QueryParam("run") != "" {
		if runs, err = v.Lab.Grid(v.ctx, checkout.Schemes(), lab.Scenarios()); err != nil {
			return err
		}
	}
	return v.render(http.StatusOK, views.Lab(v.view, runs))
}

func (v *visit) runLab(schemeName string) (*lab.Run, error) {
	scheme := checkout.SchemeNamed(schemeName)
	scenario, ok := lab.ScenarioNamed(v.c.Param("scenario"))
	if scheme == nil || !ok {
		return nil, models.ErrNotFound
	}
	return v.Lab.Run(v.ctx, scheme, scenario)
}

func showCell(v *visit) error {
	run, err := v.runLab(v.c.Param("scheme"))
	if err != nil {
		f := v.fail(v.c, err)
		return v.render(f.status, views.FailedCell(v.view, f.code))
	}
	return v.render(http.StatusOK, views.Cell(v.view, run))
}

func showTimeline(v *visit) error {
	var runs []*lab.Run
	for _, scheme := range []string{v.c.Param("scheme"), v.c.QueryParam("beside")} {
		if scheme != "" {
			run, err := v.runLab(scheme)
			if err != nil {
				return err
			}
			runs = append(runs, run)
		}
	}
	if runs == nil {
		return models.ErrNotFound
	}
	return v.render(http.StatusOK, views.Timelines(v.view, runs))
}

func showScheme(v *visit) (err error) {
	page := views.SchemePage{Scheme: checkout.SchemeNamed(v.c.Param("scheme"))}
	if page.Scheme == nil {
		return models.ErrNotFound
	}
	if page.Runs, err = v.Lab.Grid(v.ctx, []*checkout.Scheme{page.Scheme}, lab.Scenarios()); err != nil {
		return err
	}
	if page.File, page.Source, err = page.Scheme.Source(); err != nil {
		return err
	}
	return v.render(http.StatusOK, views.Scheme(v.view, page))
}
