package labviews

import (
	"slices"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/cardgrid"
	"oneorder/internal/lab/cashiers"
	"oneorder/internal/lab/lesson"
	"oneorder/views"
)

// table is the shape of one of the two grids.
type table struct {
	path      string
	columns   []column
	groups    []lab.Group
	scenarios []lab.Scenario
	verdicts  []lab.Verdict
	runs      []*lab.Run // nil if the page fetches each cell by itself
}

// column is a scheme or a cashier. Its origin is a message key under "origin.".
type column struct{ name, origin string }

func orderTable() table {
	t := table{
		path: "/lab/grid", groups: lab.Groups(), scenarios: lab.Scenarios(),
		verdicts: []lab.Verdict{lab.OK, lab.Confusing, lab.Duplicate, lab.Lost, lab.Failed},
	}
	for _, scheme := range checkout.Schemes() {
		t.columns = append(t.columns, column{scheme.Name, string(scheme.Origin)})
	}
	return t
}

func paymentTable(runs []*lab.Run) table {
	t := table{
		path: "/lab/payments", groups: lab.PaymentGroups(), scenarios: cardgrid.Scenarios(), runs: runs,
		verdicts: slices.Concat([]lab.Verdict{lab.OK}, lab.PaymentFaults(), []lab.Verdict{lab.Failed}),
	}
	for _, c := range cashiers.All() {
		origin := "lab-only"
		if c == cashiers.Own {
			origin = "shops-own"
		}
		t.columns = append(t.columns, column{c.Name, origin})
	}
	return t
}

func tableOf(scenario lab.Scenario) table {
	if scenario.IsPayment() {
		return paymentTable(nil)
	}
	return orderTable()
}

func (t table) meaning(p views.Page, verdict lab.Verdict) string {
	if verdict == lab.OK && t.scenarios[0].IsPayment() {
		return p.T("books.agree")
	}
	return p.T("verdict." + string(verdict) + "-means")
}

func (t table) rows(group lab.Group) []lab.Scenario {
	return slices.DeleteFunc(slices.Clone(t.scenarios), func(s lab.Scenario) bool { return s.Group != group })
}

func (t table) runsOf(c column) lesson.Column {
	return slices.DeleteFunc(slices.Clone(t.runs), func(run *lab.Run) bool { return run.Scheme != c.name })
}

func (t table) run(c column, scenario lab.Scenario) *lab.Run {
	return t.runs[slices.IndexFunc(t.runs, func(run *lab.Run) bool { return run.Scheme == c.name && run.Scenario.Name == scenario.Name })]
}
