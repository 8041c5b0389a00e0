package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"oneorder/internal/junit"
	"oneorder/internal/lab"
	"oneorder/views"
	"oneorder/views/labviews"
)

type jsonCell struct {
	Scheme   string      `json:"scheme"`
	Scenario string      `json:"scenario"`
	Orders   int         `json:"orders"`
	Want     int         `json:"want"`
	Verdict  lab.Verdict `json:"verdict"`
	Books    lab.Books   `json:"books,omitzero"`
	Error    string      `json:"error,omitempty"`
	Why      string      `json:"why,omitempty"`
	Timeline []jsonStep  `json:"timeline,omitempty"`
}

type jsonStep struct {
	Request string    `json:"request,omitempty"`
	From    string    `json:"from"`
	To      string    `json:"to"`
	What    string    `json:"what"`
	Reply   string    `json:"reply,omitempty"`
	Fault   bool      `json:"fault,omitempty"`
	SQL     []string  `json:"sql,omitempty"`
	Orders  int       `json:"orders"`
	Keys    []string  `json:"keys"`
	Books   lab.Books `json:"books,omitzero"`
}

func printJSON(runs []*lab.Run, withTimelines bool) error {
	english := views.LocaleFor("en")
	cells := make([]jsonCell, len(runs))
	for i, run := range runs {
		cells[i] = jsonCell{Scheme: run.Scheme, Scenario: run.Scenario.Name, Orders: run.Orders, Want: run.Scenario.Want, Verdict: run.Verdict, Error: run.Error}
		cells[i].Books = run.Books
		if withTimelines {
			cells[i].Why, cells[i].Timeline = labviews.Why(english, run), jsonSteps(english, run.Events)
		}
	}
	return json.NewEncoder(os.Stdout).Encode(cells)
}

func jsonSteps(l *views.Locale, events []lab.Event) []jsonStep {
	steps := make([]jsonStep, len(events))
	for i, e := range events {
		what, reply := labviews.Step(l, e)
		steps[i] = jsonStep{
			Request: e.Request, From: strings.ToLower(labviews.Lane(l, e.From)), To: strings.ToLower(labviews.Lane(l, e.To)),
			What: what, Reply: reply, Fault: e.Fault, SQL: e.SQL, Orders: e.Orders, Keys: append([]string{}, e.Keys...), Books: e.Books,
		}
	}
	return steps
}

func junitCases(runs []*lab.Run, fails func(*lab.Run) bool) []junit.Case {
	cases := make([]junit.Case, len(runs))
	for i, run := range runs {
		summary := fmt.Sprintf("%s: %s", run.Verdict, counted(run))
		cases[i] = junit.Case{Class: run.Scheme, Name: run.Scenario.Name, Seconds: run.Took.Seconds(), Output: summary}
		if run.Verdict == lab.Failed {
			cases[i].Error = &junit.Reason{Message: run.Error, Details: timelineText(run)}
		} else if fails(run) {
			cases[i].Failure = &junit.Reason{Message: summary, Details: timelineText(run)}
		}
	}
	return cases
}

// unfinishedCases keeps CI from reading an earlier run's report as this one's.
func unfinishedCases(why error) []junit.Case {
	return []junit.Case{{Class: "lab", Name: "run", Error: &junit.Reason{Message: why.Error()}}}
}

func (l *Lab) writeJUnit(cases []junit.Case) error { return writeJUnit(l.JUnit, "oneorder lab", cases) }

// writeJUnit does nothing for an empty path, which is the flag's default.
func writeJUnit(path, suite string, cases []junit.Case) error {
	if path == "" {
		return nil
	}
	if err := junit.WriteFile(path, suite, cases); err != nil {
		return fmt.Errorf("--junit: %w", err)
	}
	return nil
}
