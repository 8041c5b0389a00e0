package labpages

import (
	"net/http"

	"oneorder/handlers"
	"oneorder/internal/lab"
	"oneorder/views/labviews"
)

func (p pages) showTimeline(v handlers.Visit) error {
	schemes := []string{v.Echo.Param("scheme")}
	if beside := v.Echo.QueryParam("beside"); beside != "" {
		schemes = append(schemes, beside)
	}
	var runs []*lab.Run
	for _, scheme := range schemes {
		run, err := p.runner.Named(v.Ctx, scheme, v.Echo.Param("scenario"))
		if err != nil {
			return err
		}
		runs = append(runs, run)
	}
	return v.Render(http.StatusOK, labviews.Timelines(v.Page, runs))
}
