package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"oneorder/internal/lab/external"
	"oneorder/internal/lab/external/report"
)

// ErrCheckFailed means that check ran, and found a duplicate or a lost order. Its other errors mean that it could not run.
var ErrCheckFailed = errors.New("the shop failed the check")

// Check plays the lab's scenarios against someone else's shop.
type Check struct {
	Form        []string      `sep:"none" placeholder:"URL" help:"A page with a form. Repeat it for the steps that lead to the order, which is the last. URL#id picks a form."`
	Set         []string      `sep:"none" placeholder:"NAME=VALUE" help:"Typed into each form that has this field. {{n}} in any value becomes a number that is new for each purchase."`
	API         string        `placeholder:"URL" help:"POST --body here, instead of a form."`
	Body        string        `placeholder:"JSON" help:"One order, for --api."`
	Header      []string      `sep:"none" placeholder:"'K: V'" help:"Sent with each request."`
	KeyHeader   string        `default:"Idempotency-Key" placeholder:"NAME" help:"The header for the API's key, which is a UUID (${default})."`
	Edit        string        `placeholder:"NAME=VALUE" help:"The correction in edited-resubmit; for an API, a top-level field."`
	Count       string        `required:"" placeholder:"COMMAND" help:"Prints the number of orders. Commands run under sh -c."`
	Start       string        `placeholder:"COMMAND" help:"Runs the shop, so that check can kill it and start it again."`
	RedisListen string        `placeholder:"ADDR" help:"Serve the shop's Redis here, so that check can stop it, empty it and hold its commands."`
	Scenario    []string      `placeholder:"NAME" help:"Only these scenarios."`
	Timeout     time.Duration `default:"10s" help:"The longest wait for an answer or a count. --start gets three times as long."`
	JSON        bool          `help:"Print an array of {scenario, orders, want, verdict}, and all else to standard error."`
	JUnit       string        `name:"junit" placeholder:"FILE" help:"Also write a JUnit XML report."`
}

// Help is shown above the flags.
func (*Check) Help() string {
	return "It places real orders, so it talks only to this machine. Exit 0: no duplicate and no lost order. 1: some. 2: it could not run.\n\n" +
		"  oneorder check --form http://localhost:3000/checkout --set 'address={{n}} High St' \\\n" +
		"    --edit 'address={{n}} Low St' --count 'sqlite3 shop.db \"select count(*) from orders\"'"
}

// Run prints each result as it comes, and explains the failures at the end, when all the evidence is in.
func (c *Check) Run(ctx context.Context) error {
	if !signal.Ignored(syscall.SIGHUP) { // a closed terminal ends the check as Ctrl-C does, except under nohup
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	}
	text := os.Stdout
	if c.JSON {
		text = os.Stderr
	}
	r := new(report.Report)
	if c.API != "" {
		r.KeyHeader = c.KeyHeader
	}
	if err := c.writeJUnit(r, errors.New("the check did not end")); err != nil { // a bad path shows before any order is placed
		return err
	}
	err := c.play(ctx, r, text)
	if ctx.Err() != nil {
		return errors.Join(errors.New("interrupted"), c.writeJUnit(r, errors.New("interrupted")))
	}
	r.Explain(text)
	if err != nil {
		r.WriteClues(text)
	} else if c.JSON {
		err = r.WriteJSON(os.Stdout)
	}
	failed := r.Failures()
	if err == nil && failed == nil && slices.ContainsFunc(r.Results, func(result external.Result) bool { return result.Throttled }) {
		err = errors.New("a rate limit (status 429) kept a race from being run; lift the limit for the check")
	}
	if err = errors.Join(err, c.writeJUnit(r, err)); err != nil {
		return err
	}
	fmt.Fprintf(text, "\n%s.\n", r.Tally())
	if failed != nil { // named again, since the table has scrolled away by now
		return fmt.Errorf("%w: %s", ErrCheckFailed, strings.Join(failed, ", "))
	}
	return nil
}

// play is the check itself: a plain order, and then each scenario.
func (c *Check) play(ctx context.Context, r *report.Report, progress io.Writer) error {
	picked, err := pick("scenario", external.Scenarios(), func(s external.Scenario) string { return s.Name }, c.Scenario)
	if err != nil {
		return err
	}
	checker, err := external.New(external.Options{
		Forms: c.Form, Set: c.Set, API: c.API, Body: c.Body, Headers: c.Header, KeyHeader: c.KeyHeader, Edit: c.Edit,
		Count: c.Count, Start: c.Start, Redis: c.RedisListen, Timeout: c.Timeout, ByName: c.Scenario != nil,
	})
	if err != nil {
		return err
	}
	defer func() {
		checker.Close()
		r.Clues = checker.Clues()
	}()
	fmt.Fprintln(progress, "Placing a plain order…")
	request, lag, err := checker.Begin(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(progress, "%s made one order", request)
	if lag > 0 {
		fmt.Fprintf(progress, ", up to %s after its answer; each count will wait for that", lag.Round(10*time.Millisecond))
	}
	fmt.Fprint(progress, ".\n\n")

	for _, scenario := range external.Scenarios() { // in their own order, and each once
		if !slices.ContainsFunc(picked, func(s external.Scenario) bool { return s.Name == scenario.Name }) {
			continue
		}
		result, err := checker.Play(ctx, scenario)
		if err != nil {
			return err
		}
		r.Results = append(r.Results, result)
		fmt.Fprintln(progress, report.Line(result))
	}
	return checker.End(ctx)
}

func (c *Check) writeJUnit(r *report.Report, ended error) error {
	const suite = "oneorder check"
	return writeJUnit(c.JUnit, suite, r.JUnitCases(suite, ended))
}
