// Package report puts the results of a check into words: for a terminal, as JSON and as JUnit XML.
// The package external has masked all that came from the shop.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"oneorder/internal/junit"
	"oneorder/internal/lab"
	"oneorder/internal/lab/external"
)

// Report is the results so far.
type Report struct {
	KeyHeader string // in which an API got its keys; empty for forms
	Results   []external.Result
	Clues     external.Clues
}

// Line is one result in one line of a table.
func Line(r external.Result) string {
	return fmt.Sprintf("  %-17s %-10s %s", r.Scenario.Name, r.Verdict, summary(r))
}

func summary(r external.Result) string {
	if r.Verdict == external.Skipped {
		return r.Why
	}
	text := fmt.Sprintf("%d made, %d wanted", r.Orders, r.Scenario.Want)
	switch {
	case r.Tries > 1 && r.Failed():
		text += fmt.Sprintf(", in try %d", r.Tries)
	case r.Tries > 1:
		text += fmt.Sprintf(", in each of %d tries", r.Tries)
	case r.Race && !r.Failed():
		text += ", in 1 try"
	case r.KilledBefore != "":
		text += "; killed before a write to Redis"
	case r.Scenario.Name == "crash-after-save":
		text += "; killed after its answer"
	}
	if r.Copies > 0 {
		text += fmt.Sprintf("; only %d copies, as the shop is slow", r.Copies)
	}
	if r.Verdict == lab.Confusing || r.Verdict == lab.Lost {
		text += "; " + statuses(r)
	}
	return text
}

func statuses(r external.Result) string {
	var counts []string
	for _, status := range slices.Sorted(maps.Keys(r.Statuses)) {
		name := strconv.Itoa(status)
		if status == 0 {
			name = "none"
		}
		if r.Statuses[status] > 1 {
			name += fmt.Sprintf(" ×%d", r.Statuses[status])
		}
		counts = append(counts, name)
	}
	return "answers: " + strings.Join(counts, ", ")
}

// Count is the number of results with this verdict.
func (r *Report) Count(verdict lab.Verdict) (n int) {
	for _, result := range r.Results {
		if result.Verdict == verdict {
			n++
		}
	}
	return n
}

// Failures names the scenarios that ended with too many orders or too few.
func (r *Report) Failures() (names []string) {
	for _, result := range r.Results {
		if result.Failed() {
			names = append(names, result.Scenario.Name)
		}
	}
	return names
}

// Explain writes the details of each failure, and then each cause of confusion once.
func (r *Report) Explain(w io.Writer) {
	var causes []string
	confused := map[string][]string{} // the scenarios, by cause
	for _, result := range r.Results {
		if result.Failed() {
			fmt.Fprintf(w, "\n── %s: %s (%s)\n\n%s", result.Scenario.Name, result.Verdict, summary(result), r.details(result))
		} else if result.Verdict == lab.Confusing {
			cause := r.details(result)
			if confused[cause] == nil {
				causes = append(causes, cause)
			}
			confused[cause] = append(confused[cause], result.Scenario.Name)
		}
	}
	for _, cause := range causes {
		fmt.Fprintf(w, "\n── %s: %s\n\n%s", strings.Join(confused[cause], ", "), lab.Confusing, cause)
	}
}

// WriteClues writes what led up to the error that has ended a check.
func (r *Report) WriteClues(w io.Writer) {
	if len(r.Clues.Steps) > 0 {
		fmt.Fprintf(w, "\nThe last steps were:\n  %s\n\n", strings.Join(r.Clues.Steps, "\n  "))
	}
	if r.Clues.Output != "" {
		fmt.Fprintf(w, "The shop last printed: %s\n\n", r.Clues.Output)
	}
}

// Tally is the number of each verdict, such as "7 ok, 2 duplicate".
func (r *Report) Tally() string {
	var counts []string
	for _, verdict := range []lab.Verdict{lab.OK, lab.Confusing, lab.Duplicate, lab.Lost, external.Skipped} {
		if n := r.Count(verdict); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, verdict))
		}
	}
	return strings.Join(counts, ", ")
}

func (r *Report) details(result external.Result) string {
	d := r.diagnose(result)
	words := fmt.Sprintf("Likely cause: %s\nFix: %s\n", d.cause, d.fix)
	if !result.Failed() {
		return words
	}
	return fmt.Sprintf("%s\n%s\nTo reproduce it, paste this into a shell while the shop runs, and count the new orders:\n\n%s\n", timeline(result), words, result.Script)
}

// WriteJSON writes an array of {scenario, orders, want, verdict}.
func (r *Report) WriteJSON(w io.Writer) error {
	type row struct {
		Scenario string      `json:"scenario"`
		Orders   int         `json:"orders"`
		Want     int         `json:"want"`
		Verdict  lab.Verdict `json:"verdict"`
	}
	rows := make([]row, len(r.Results))
	for i, result := range r.Results {
		rows[i] = row{result.Scenario.Name, result.Orders, result.Scenario.Want, result.Verdict}
	}
	return json.NewEncoder(w).Encode(rows)
}

// JUnitCases returns a case for each result, and one more for the error that ended the check, if any did.
func (r *Report) JUnitCases(suite string, ended error) []junit.Case {
	var cases []junit.Case
	for _, result := range r.Results {
		c := junit.Case{Class: suite, Name: result.Scenario.Name, Seconds: float64(result.Took.Milliseconds()) / 1000}
		message := string(result.Verdict) + ": " + summary(result)
		switch {
		case result.Failed():
			c.Failure = &junit.Reason{Message: message, Details: r.details(result)}
		case result.Verdict == external.Skipped:
			c.Skipped = &junit.Reason{Message: result.Why}
		case result.Verdict == lab.Confusing:
			c.Output = message + "\n" + r.details(result)
		default:
			c.Output = message
		}
		cases = append(cases, c)
	}
	if ended != nil {
		cases = append(cases, junit.Case{Class: suite, Name: "check", Error: &junit.Reason{Message: ended.Error()}})
	}
	return cases
}
