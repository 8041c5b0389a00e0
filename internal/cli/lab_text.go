package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/views"
	"oneorder/views/labviews"
)

func printTable(to io.Writer, write func(io.Writer)) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	write(table)
	return table.Flush()
}

func printGrid(w io.Writer, schemes []*checkout.Scheme, runs []*lab.Run) {
	fmt.Fprint(w, "scenario\twant")
	for _, scheme := range schemes {
		fmt.Fprint(w, "\t", scheme.Name)
	}
	for row := range slices.Chunk(runs, len(schemes)) {
		fmt.Fprint(w, "\n", row[0].Scenario.Name, "\t", row[0].Scenario.Want)
		for _, run := range row {
			fmt.Fprint(w, "\t", run.Orders, " ", run.Verdict)
		}
	}
	fmt.Fprint(w, "\n\nEach cell is the orders made and the verdict. For its timeline, give --scheme and --scenario.\n")
	said := map[string]bool{}
	for _, run := range runs {
		if line := run.Scheme + " failed: " + run.Error; run.Verdict == lab.Failed && !said[line] {
			said[line] = true
			fmt.Fprintln(w, line)
		}
	}
}

func timelineText(run *lab.Run) string {
	var text strings.Builder
	_ = printTable(&text, func(w io.Writer) { printTimeline(w, run) }) // a Builder never fails
	return text.String()
}

func printTimeline(w io.Writer, run *lab.Run) {
	english := views.LocaleFor("en")
	fmt.Fprintf(w, "%s under %s: %s (%d made, %d wanted)\n\n", run.Scheme, run.Scenario.Name, run.Verdict, run.Orders, run.Scenario.Want)
	fmt.Fprintln(w, "\t\t\t\tOrders\tRedis keys")
	for _, event := range run.Events {
		step := labviews.Columns(english, event)
		if event.SQL != nil {
			step += " (" + english.T("lab.statements", len(event.SQL)) + ")"
		}
		fmt.Fprintf(w, "%s\t%d\t%s\n", step, event.Orders, cmp.Or(strings.Join(event.Keys, " "), "(none)"))
	}
	fmt.Fprintf(w, "\n%s\n", labviews.Why(english, run))
}
