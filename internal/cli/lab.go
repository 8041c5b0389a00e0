package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"oneorder/internal/app"
	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/views"
	"oneorder/views/labviews"
)

// Lab prints the grid.
type Lab struct {
	Scheme   []string `placeholder:"NAME" help:"Only these schemes: ${schemes}."`
	Scenario []string `placeholder:"NAME" help:"Only these scenarios. One scheme and one scenario print a timeline."`
	JSON     bool     `help:"Print an array of {scheme, scenario, orders, want, verdict}."`
}

// Run fails if the shop's own scheme is not ok everywhere.
func (l *Lab) Run(ctx context.Context, flags *DataFlags) error {
	schemes, err := pick("scheme", checkout.Schemes(), func(s *checkout.Scheme) string { return s.Name }, l.Scheme)
	if err != nil {
		return err
	}
	scenarios, err := pick("scenario", lab.Scenarios(), func(s lab.Scenario) string { return s.Name }, l.Scenario)
	if err != nil {
		return err
	}
	redis, err := flags.redis()
	if err != nil {
		return err
	}
	theLab := app.NewLab(redis, nil)
	runs, err := theLab.Runner.Grid(ctx, schemes, scenarios)
	if err = errors.Join(err, theLab.Close()); err != nil {
		return err
	}

	switch {
	case l.JSON:
		err = printJSON(runs)
	case len(runs) == 1:
		err = printTable(func(w io.Writer) { printTimeline(w, runs[0]) })
	default:
		err = printTable(func(w io.Writer) { printGrid(w, schemes, runs) })
	}
	for _, run := range runs {
		if run.Scheme == checkout.Layered.Name && run.Verdict != lab.OK {
			err = errors.Join(err, fmt.Errorf("layered is %s in %s", run.Verdict, run.Scenario.Name))
		}
	}
	return err
}

// pick returns the named items, or all of them if none is named.
func pick[T any](kind string, all []T, nameOf func(T) string, wanted []string) (picked []T, err error) {
	names := make([]string, len(all))
	for i, item := range all {
		names[i] = nameOf(item)
	}
	for _, name := range wanted {
		i := slices.Index(names, strings.ToLower(strings.TrimSpace(name)))
		if i < 0 {
			return nil, fmt.Errorf("there is no %s %q; choose from %s", kind, name, strings.Join(names, ", "))
		}
		picked = append(picked, all[i])
	}
	if picked == nil {
		return all, nil
	}
	return picked, nil
}

func printJSON(runs []*lab.Run) error {
	type cell struct {
		Scheme   string      `json:"scheme"`
		Scenario string      `json:"scenario"`
		Orders   int         `json:"orders"`
		Want     int         `json:"want"`
		Verdict  lab.Verdict `json:"verdict"`
	}
	cells := make([]cell, len(runs))
	for i, run := range runs {
		cells[i] = cell{run.Scheme, run.Scenario.Name, run.Orders, run.Scenario.Want, run.Verdict}
	}
	return json.NewEncoder(os.Stdout).Encode(cells)
}

func printTable(write func(io.Writer)) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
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
}

func printTimeline(w io.Writer, run *lab.Run) {
	english := views.LocaleFor("en")
	fmt.Fprintf(w, "%s under %s: %s (%d made, %d wanted)\n\n", run.Scheme, run.Scenario.Name, run.Verdict, run.Orders, run.Scenario.Want)
	fmt.Fprintln(w, "\t\t\t\tOrders\tRedis keys")
	for _, event := range run.Events {
		fmt.Fprintf(w, "%s\t%d\t%s\n", labviews.Columns(english, event), event.Orders, cmp.Or(strings.Join(event.Keys, " "), "(none)"))
	}
	fmt.Fprintf(w, "\n%s\n", labviews.Why(english, run))
}
