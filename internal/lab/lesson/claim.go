package lesson

import (
	"context"

	"oneorder/internal/lab"
	"oneorder/internal/lab/inprocess"
)

// Claim is what a text says of one cell of the grid.
type Claim struct {
	Scheme, Scenario string
	Verdict          lab.Verdict
	Orders           int
	Cause            string // as in lab.Run; it pins why the run ends so, which an edit can change alone
}

// Holds reports whether a run of the cell bears the claim out.
func (c Claim) Holds(run *lab.Run) bool {
	return run.Verdict == c.Verdict && run.Orders == c.Orders && run.Cause == c.Cause
}

// Passage is a text and the claims that it rests on. Students edit the schemes, so a page runs the
// claims each time, and shows the text only if they all hold.
type Passage struct {
	Text   string // a message key
	Claims []Claim
}

// Checked is a passage with a run of each of its claims.
type Checked struct {
	Passage
	Runs []*lab.Run
}

// Holds reports whether the text is true of the code that is running.
func (c Checked) Holds() bool {
	for i, claim := range c.Claims {
		if !claim.Holds(c.Runs[i]) {
			return false
		}
	}
	return true
}

// Check runs the passage's claims.
func (p Passage) Check(ctx context.Context, runner *inprocess.Runner) (Checked, error) {
	checked := Checked{Passage: p}
	for _, claim := range p.Claims {
		run, err := runner.Named(ctx, claim.Scheme, claim.Scenario)
		if err != nil {
			return checked, err
		}
		checked.Runs = append(checked.Runs, run)
	}
	return checked, nil
}
