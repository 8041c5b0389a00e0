package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"oneorder/internal/app"
	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/cardgrid"
	"oneorder/internal/lab/cashiers"
	"oneorder/internal/lab/inprocess"
)

// ErrLabFailed means that the lab ran, and that a cell has a verdict which it must not have. The
// command's other errors mean that it could not run.
var ErrLabFailed = errors.New("the lab failed")

// Lab prints the grid.
type Lab struct {
	Payments bool     `help:"Play the grid of card payments instead."`
	Scheme   []string `placeholder:"NAME" help:"Only these schemes: ${schemes}. With --payments: trust-notices, check-status, cashier."`
	Scenario []string `placeholder:"NAME" help:"Only these scenarios. One scheme and one scenario print a timeline."`
	FailOn   []string `placeholder:"VERDICT" help:"Also exit 1 if any cell is one of these: duplicate, lost, confusing. With --payments: charged-twice, not-refunded, refunded-twice, shipped-unpaid, books-differ."`
	JSON     bool     `help:"Print an array of {scheme, scenario, orders, want, verdict}. With --payments each also has books."`
	Timeline bool     `help:"Print each cell's timeline. With --json, add why and timeline to each cell."`
	JUnit    string   `name:"junit" placeholder:"FILE" help:"Also write a JUnit XML report, in which the cells that cause exit 1 fail."`
}

// Help is shown above the flags.
func (*Lab) Help() string {
	return "Each cell runs in a temporary SQLite database. Exit 1: a cell of layered or cashier is not ok, a scheme panicked or hung, " +
		"or a cell has a verdict in --fail-on. 2: the command is wrong, or could not run."
}

// Run prints every cell, and only then fails for any of them.
func (l *Lab) Run(ctx context.Context, flags *DataFlags, parsed *kong.Context) error {
	if err := l.writeJUnit(unfinishedCases(errors.New("the lab did not end"))); err != nil { // a bad path shows at once
		return err
	}
	grid, choiceErr := l.choose()
	fails, failOnErr := l.failureRule()
	var runs []*lab.Run
	err := errors.Join(choiceErr, failOnErr, refuseDatabase(flags, parsed))
	if err == nil {
		runs, err = playGrid(ctx, flags, grid)
	}
	if err != nil {
		return errors.Join(err, l.writeJUnit(unfinishedCases(err)))
	}
	if err := errors.Join(l.print(grid.columns, runs), l.writeJUnit(junitCases(runs, fails))); err != nil {
		return err
	}
	return failure(slices.DeleteFunc(runs, func(run *lab.Run) bool { return !fails(run) }))
}

// chosenGrid is the cells that the flags ask for.
type chosenGrid struct {
	columns int
	play    func(context.Context, *inprocess.Runner) ([]*lab.Run, error)
}

func (l *Lab) choose() (chosenGrid, error) {
	if l.Payments {
		return l.chooseFrom(cashiers.All(), func(c *cashiers.Cashier) string { return c.Name }, cardgrid.Scenarios(), (*inprocess.Runner).Payments)
	}
	return l.chooseFrom(checkout.Schemes(), func(s *checkout.Scheme) string { return s.Name }, lab.Scenarios(), (*inprocess.Runner).Grid)
}

func (l *Lab) chooseFrom[C any](columns []C, nameOf func(C) string, rows []lab.Scenario,
	play func(*inprocess.Runner, context.Context, []C, []lab.Scenario) ([]*lab.Run, error),
) (chosenGrid, error) {
	columns, columnErr := pick("scheme", columns, nameOf, l.Scheme)
	rows, rowErr := pick("scenario", rows, func(s lab.Scenario) string { return s.Name }, l.Scenario)
	chosen := func(ctx context.Context, r *inprocess.Runner) ([]*lab.Run, error) { return play(r, ctx, columns, rows) }
	return chosenGrid{len(columns), chosen}, errors.Join(columnErr, rowErr)
}

func playGrid(ctx context.Context, flags *DataFlags, grid chosenGrid) ([]*lab.Run, error) {
	redis, err := flags.redis()
	if err != nil {
		return nil, err
	}
	theLab := app.NewLab(redis, nil)
	runs, err := grid.play(ctx, theLab.Runner)
	err = errors.Join(err, theLab.Close())
	if ctx.Err() != nil {
		return nil, errors.New("interrupted")
	}
	return runs, err
}

// refuseDatabase fails for the flag --database-url. It only remarks on the variable, which may have been set for the shop.
func refuseDatabase(flags *DataFlags, parsed *kong.Context) error {
	const reason = "each cell runs in a temporary SQLite database of its own"
	if slices.ContainsFunc(parsed.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "database-url" }) {
		if flags.DatabaseURL != "" {
			return errors.New("lab cannot use --database-url: " + reason)
		}
	} else if flags.DatabaseURL != "" {
		fmt.Fprintln(os.Stderr, "oneorder: lab does not use ONEORDER_DATABASE_URL:", reason)
	}
	return nil
}

// failureRule returns the test for a cell that makes the command exit 1.
func (l *Lab) failureRule() (fails func(*lab.Run) bool, err error) {
	known, own := []lab.Verdict{lab.Duplicate, lab.Lost, lab.Confusing}, checkout.Layered.Name
	if l.Payments {
		known, own = lab.PaymentFaults(), cashiers.Own.Name
	}
	var verdicts []lab.Verdict
	if len(l.FailOn) > 0 {
		verdicts, err = pick("verdict for --fail-on", known, func(v lab.Verdict) string { return string(v) }, l.FailOn)
	}
	return func(run *lab.Run) bool {
		return run.Verdict == lab.Failed || slices.Contains(verdicts, run.Verdict) || run.Scheme == own && run.Verdict != lab.OK
	}, err
}

// failure names the first few cells. It is nil for none.
func failure(runs []*lab.Run) error {
	const named = 5
	if len(runs) == 0 {
		return nil
	}
	var cells []string
	for _, run := range runs[:min(named, len(runs))] {
		cells = append(cells, fmt.Sprintf("%s is %s in %s", run.Scheme, run.Verdict, run.Scenario.Name))
	}
	if len(runs) > named {
		cells = append(cells, fmt.Sprintf("and %d more", len(runs)-named))
	}
	return fmt.Errorf("%w: %s", ErrLabFailed, strings.Join(cells, "; "))
}

func (l *Lab) print(columns int, runs []*lab.Run) error {
	if l.JSON {
		return printJSON(runs, l.Timeline)
	}
	if len(runs) > 1 && !l.Timeline {
		return printTable(os.Stdout, func(w io.Writer) { printGrid(w, columns, runs) })
	}
	timelines := make([]string, len(runs))
	for i, run := range runs {
		timelines[i] = timelineText(run)
	}
	_, err := fmt.Print(strings.Join(timelines, "\n"))
	return err
}
