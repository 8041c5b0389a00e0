package handlers

import (
	"cmp"
	"net/http"
	"regexp"
	"time"
	_ "time/tzdata" // a small container, or Windows, has no zones of its own

	"oneorder/models/desk"
	"oneorder/views"
)

// overview reads the figures for the desk's first page, and decides whether that offers sample cases.
func (v *visit) overview() (desk.Overview, error) {
	overview, err := v.Desk.Overview(v.ctx, zoneNamed(v.cookie(zoneCookie)))
	if err == nil && overview.OpenCases == 0 {
		v.view.OfferSamples, err = v.mayMakeSamples()
	}
	return overview, err
}

// showChart serves static/desk.js, which knows the agent's time zone. The cookie saves it from asking again.
func showChart(v *visit) error {
	zone := zoneNamed(v.c.QueryParam("zone"))
	overview, err := v.Desk.Overview(v.ctx, zone)
	if err != nil {
		return err
	}
	v.setCookie(zoneCookie, zone.String())
	return v.render(http.StatusOK, views.DayChart(v.view, overview))
}

var zoneName = regexp.MustCompile(`^[A-Z][A-Za-z0-9/_+-]{1,63}$`)

// zoneNamed returns UTC for a name that it does not know. "Local" would be the server's zone.
func zoneNamed(name string) *time.Location {
	if !zoneName.MatchString(name) || name == "Local" {
		return time.UTC
	}
	zone, _ := time.LoadLocation(name)
	return cmp.Or(zone, time.UTC)
}
