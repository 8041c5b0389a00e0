// Package labviews draws the lab's pages inside the shop's layout, and puts its runs into words.
package labviews

import (
	"strconv"
	"strings"

	"oneorder/internal/lab"
	"oneorder/models"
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
	switch e.Act {
	case lab.ActLocked:
		reply = l.T("redis.locked")
	case lab.ActLockBusy:
		reply = l.T("redis.lock-busy", reply)
	}
	if e.Shows != "" {
		parts = append(parts, l.T("step.shows", l.T("payment."+e.Shows)))
	}
	if e.Note != "" {
		parts = append(parts, l.T("step."+e.Note))
	}
	return strings.TrimPrefix(strings.Join(parts, " · "), " · "), reply
}

func outcome(l *views.Locale, section string, e lab.Event) string {
	return strings.TrimSpace(l.T(section+e.Outcome) + " " + e.Order)
}

// Why says what happened to the shopper, and then why the run ended as it did.
func Why(l *views.Locale, run *lab.Run) string {
	return l.T("lab.two-sentences", l.T("scenario."+run.Scenario.Name), Reason(l, run))
}

// Reason puts a run's findings into words, and adds what the shopper was told where that matters.
func Reason(l *views.Locale, run *lab.Run) string {
	if run.Verdict == lab.Failed {
		return l.T("why.ended-failed", run.Error)
	} else if run.Scenario.IsPayment() {
		return because(l, run)
	}
	var text string
	for _, finding := range run.Findings() {
		text = l.T("lab.two-sentences", text, l.T("why."+string(finding)))
	}
	if run.Verdict != lab.Duplicate && (run.Verdict != lab.OK || run.Told != string(models.Placed)) {
		text = l.T("lab.two-sentences", text, l.T("why.ended-"+string(run.Verdict), l.T("told."+run.Told)))
	}
	return strings.TrimSpace(text)
}

// Columns is an event as a terminal shows it, between tabs: a mark for a fault, the request, the parties and the step.
func Columns(l *views.Locale, event lab.Event) string {
	mark, parties := "", Lane(l, event.From)
	if event.Fault {
		mark = "✗"
	}
	if event.To != event.From {
		parties += " → " + Lane(l, event.To)
	}
	what, reply := Step(l, event)
	if reply != "" {
		what += " ⇒ " + reply
	}
	return strings.Join([]string{mark, event.Request, parties, what}, "\t")
}

func runPath(scheme, scenario string) string { return "/lab/runs/" + scheme + "/" + scenario }
