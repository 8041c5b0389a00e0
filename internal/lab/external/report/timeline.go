package report

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"oneorder/internal/lab"
	"oneorder/internal/lab/external"
	"oneorder/views"
	"oneorder/views/labviews"
)

// ownNotes is the words for the steps that differ from the lab's, or that it does not have.
var ownNotes = map[string]string{
	external.NoteLinedUp:   "held, to arrive together",
	external.NoteHeldWrite: "held, and never carried out",
	external.NoteNoAnswer:  "no answer",
	"burst-sent":           "The other copies arrive in the same way",
	"burst-done":           "The others have ended too",
	"edit":                 "The shopper makes the change of --edit, and sends it again",
	string(lab.Restart):    "It is started again",
}

func timeline(result external.Result) string {
	english := views.LocaleFor("en")
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\t\t\t\tOrders")
	orders := 0
	for _, event := range result.Events {
		if words, own := ownNotes[event.Note]; own {
			event.Text, event.Note = strings.TrimPrefix(event.Text+" · "+words, " · "), ""
		}
		orders = event.Orders
		fmt.Fprintf(table, "%s\t%d\n", labviews.Columns(english, event), orders)
	}
	if orders != result.Orders {
		fmt.Fprintf(table, "\t\t\tA moment later\t%d\n", result.Orders)
	}
	_ = table.Flush() // a builder returns no error
	return text.String()
}
