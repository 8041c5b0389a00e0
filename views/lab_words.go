package views

import (
	"strconv"
	"strings"

	"oneorder/internal/lab"
	"oneorder/models"
)

// Lane names a party of a timeline.
func (l *Locale) Lane(lane lab.Lane) string { return l.T("lane." + strconv.Itoa(int(lane))) }

// Step puts an event into words: what was done, and what came back if anything did.
func (l *Locale) Step(e lab.Event) (what, reply string) {
	parts := []string{e.Text}
	if reply = e.Reply; e.Outcome != "" && e.To == lab.Database {
		reply = l.outcome("decided.", e.Outcome, e.Order)
	} else if e.Outcome != "" {
		parts = append(parts, l.outcome("told.", e.Outcome, e.Order))
	}
	if e.Note != "" {
		parts = append(parts, l.T("step."+e.Note))
	}
	return strings.TrimPrefix(strings.Join(parts, " · "), " · "), reply
}

func (l *Locale) outcome(section string, outcome models.Outcome, order models.OrderID) string {
	if order == 0 {
		return l.T(section + string(outcome))
	}
	return l.T(section+string(outcome)) + " " + order.Number()
}

// Why is two sentences: what happened to the shopper, and why it ended so. The second is chosen by
// how the run really ended.
func (l *Locale) Why(run *lab.Run) string {
	verdict := "why." + string(run.Verdict) + "-"
	cause := firstText(
		verdict+run.Scheme.Name+"-"+run.Scenario.Name, verdict+run.Scheme.Name,
		verdict+run.Scenario.Name+"-"+run.Cause, verdict+run.Cause)
	return l.T("lab.two-sentences", l.T("scenario."+run.Scenario.Name), l.T(cause))
}

func runPath(scheme, scenario string) string { return "/lab/runs/" + scheme + "/" + scenario }
