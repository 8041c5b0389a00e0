package labpages

import (
	"net/http"

	"oneorder/handlers"
	"oneorder/internal/checkout"
	"oneorder/internal/lab"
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
		return explain(err)
	}
	results := labviews.GridResults{Runs: runs}
	if results.Conclusion, err = lesson.Conclude(v.Ctx, p.runner); err != nil {
		return explain(err)
	}
	return v.Render(http.StatusOK, labviews.Grid(v.Page, &results))
}

func (p pages) showConclusion(v handlers.Visit) error {
	conclusion, err := lesson.Conclude(v.Ctx, p.runner)
	if err != nil {
		return showFailedPart(v, explain(err))
	}
	return v.Render(http.StatusOK, labviews.Conclusion(v.Page, conclusion))
}

func (p pages) showCell(v handlers.Visit) error {
	run, err := p.run(v, v.Echo.Param("scheme"))
	if err != nil {
		return showFailedPart(v, err)
	}
	return v.Render(http.StatusOK, labviews.Cell(v.Page, run))
}

// showFailedPart answers with the error's words alone, since they go into a page that is open already.
func showFailedPart(v handlers.Visit, err error) error {
	status, code := v.Fail(err)
	return v.Render(status, labviews.FailedCell(v.Page, code))
}
