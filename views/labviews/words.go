// Package labviews draws the lab's pages inside the shop's layout, and puts its runs into words.
package labviews

import (
	"strconv"
	"strings"

	"oneorder/internal/lab"
	"oneorder/views"
)

// Lane names a party of a timeline.
func Lane(l *views.Locale, lane lab.Lane) string { return l.T("lane." + strconv.Itoa(int(lane))) }

// Step puts an event into words: what was done, and what came back if anything did.
func Step(l *views.Locale, e lab.Event) (what, reply string) {
	parts := []string{e.Text}
	reply = e.Reply
	if e.Outcome != "" && e.To == lab.Database {
		reply = outcome(l, "decided.", e)
	} else if e.Outcome != "" {
		parts = append(parts, outcome(l, "told.", e))
	}
	if e.Note != "" {
		parts = append(parts, l.T("step."+e.Note))
	}
	return strings.TrimPrefix(strings.Join(parts, " · "), " · "), reply
}

func outcome(l *views.Locale, section string, e lab.Event) string {
	return strings.TrimSpace(l.T(section+e.Outcome) + " " + e.Order)
}

// Why is two sentences: what happened to the shopper, and why the run ended as it did. The second is
// the most specific message that exists for the run's verdict, scheme, scenario and cause.
func Why(l *views.Locale, run *lab.Run) string {
	verdict := "why." + string(run.Verdict) + "-"
	cause := views.FirstText(
		verdict+run.Scheme+"-"+run.Scenario.Name, verdict+run.Scheme,
		verdict+run.Scenario.Name+"-"+run.Cause, verdict+run.Cause)
	return l.T("lab.two-sentences", l.T("scenario."+run.Scenario.Name), l.T(cause))
}

func runPath(scheme, scenario string) string { return "/lab/runs/" + scheme + "/" + scenario }
