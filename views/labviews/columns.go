package labviews

import (
	"strings"

	"oneorder/internal/lab"
	"oneorder/views"
)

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
