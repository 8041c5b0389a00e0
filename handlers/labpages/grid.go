package labpages

import (
	"net/http"

	"oneorder/handlers"
	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/cardgrid"
	"oneorder/internal/lab/cashiers"
	"oneorder/internal/lab/lesson"
	"oneorder/views/labviews"
)

// showGrid leaves each cell to fetch its own run, unless a browser without JavaScript asks for all.
func (p pages) showGrid(v handlers.Visit) error {
	if v.Echo.QueryParam("run") == "" {
		return v.Render(http.StatusOK, labviews.Grid(v.Page, nil))
	}
	runs, err := p.runner.Grid(v.Ctx, checkout.Schemes(), lab.Scenarios())
	if err != nil {
		return err
	}
	results := labviews.GridResults{Runs: runs}
	if results.Conclusion, err = lesson.Conclude(v.Ctx, p.runner); err != nil {
		return err
	}
	return v.Render(http.StatusOK, labviews.Grid(v.Page, &results))
}

// showPaymentGrid is served wherever the lab is: its test money is out of every visitor's reach.
func (p pages) showPaymentGrid(v handlers.Visit) (err error) {
	var runs []*lab.Run
	if v.Echo.QueryParam("run") != "" {
		if runs, err = p.runner.Payments(v.Ctx, cashiers.All(), cardgrid.Scenarios()); err != nil {
			return err
		}
	}
	return v.Render(http.StatusOK, labviews.PaymentGrid(v.Page, runs))
}

func (p pages) showConclusion(v handlers.Visit) error {
	conclusion, err := lesson.Conclude(v.Ctx, p.runner)
	if err != nil {
		return showFailedPart(v, err)
	}
	return v.Render(http.StatusOK, labviews.Conclusion(v.Page, conclusion))
}

func (p pages) showCell(v handlers.Visit) error {
	run, err := p.runner.Named(v.Ctx, v.Echo.Param("scheme"), v.Echo.Param("scenario"))
	if err != nil {
		return showFailedPart(v, err)
	}
	return v.Render(http.StatusOK, labviews.Cell(v.Page, run))
}

// showFailedPart answers with the error's words alone, since they go into a page that is open already.
func showFailedPart(v handlers.Visit, err error) error {
	status, code := v.Fail(asFailure(err))
	return v.Render(status, labviews.FailedCell(v.Page, code))
}
