package cli

import (
	"encoding/json"
	"os"
	"strings"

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
