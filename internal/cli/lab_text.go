package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"oneorder/internal/lab"
	"oneorder/views"
	"oneorder/views/labviews"
)

func printTable(to io.Writer, write func(io.Writer)) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	write(table)
	return table.Flush()
}

func printGrid(w io.Writer, columns int, runs []*lab.Run) {
	payments, shown := runs[0].Scenario.IsPayment(), "the orders made"
	fmt.Fprint(w, "scenario")
	if payments {
		shown = "the provider's charges/refunds"
	} else {
		fmt.Fprint(w, "\twant")
	}
	for _, run := range runs[:columns] {
		fmt.Fprint(w, "\t", run.Scheme)
	}
	for row := range slices.Chunk(runs, columns) {
		fmt.Fprint(w, "\n", row[0].Scenario.Name)
		if !payments {
			fmt.Fprint(w, "\t", row[0].Scenario.Want)
		}
		for _, run := range row {
			if payments {
				fmt.Fprintf(w, "\t%d/%d %s", run.Books.Provider.Charges, run.Books.Provider.Refunds, run.Verdict)
			} else {
				fmt.Fprint(w, "\t", run.Orders, " ", run.Verdict)
			}
		}
	}
	fmt.Fprintf(w, "\n\nEach cell is %s and the verdict. For its timeline, give --scheme and --scenario.\n", shown)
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
	fmt.Fprintf(w, "%s under %s: %s (%s)\n\n", run.Scheme, run.Scenario.Name, run.Verdict, counted(run))
	headings, _ := stateColumns(english, run, lab.Event{})
	fmt.Fprintln(w, "\t\t\t\t"+headings)
	for _, event := range run.Events {
		step := labviews.Columns(english, event)
		if event.SQL != nil {
			step += " (" + english.T("lab.statements", len(event.SQL)) + ")"
		}
		_, state := stateColumns(english, run, event)
		fmt.Fprintf(w, "%s\t%s\n", step, state)
	}
	fmt.Fprintf(w, "\n%s\n", labviews.Why(english, run))
}

// counted is what a run's verdict rests on.
func counted(run *lab.Run) string {
	if run.Scenario.IsPayment() {
		return labviews.BothBooks(views.LocaleFor("en"), run.Books)
	}
	return fmt.Sprintf("%d made, %d wanted", run.Orders, run.Scenario.Want)
}

// stateColumns is what the shop held after a step, between tabs, and their headings.
func stateColumns(l *views.Locale, run *lab.Run, e lab.Event) (headings, state string) {
	if run.Scenario.IsPayment() {
		b := e.Books
		return "Provider\tShop\tOrder", labviews.Tally(l, b.Provider) + "\t" + labviews.Tally(l, b.Shop) + "\t" + labviews.Standing(l, b)
	}
	return "Orders\tRedis keys", fmt.Sprintf("%d\t%s", e.Orders, cmp.Or(strings.Join(e.Keys, " "), "(none)"))
}
