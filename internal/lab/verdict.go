package lab

import "cmp"

// Verdict is the judgement of a run.
type Verdict string

// The verdicts.
const (
	OK        Verdict = "ok"
	Duplicate Verdict = "duplicate" // too many orders stand
	Lost      Verdict = "lost"      // too few do
	Confusing Verdict = "confusing" // the count is right, but the shopper cannot know that
	Failed    Verdict = "failed"    // the run did not reach its end, and Run.Error says why
)

// Values of Run.Cause for a duplicate that was stopped outside the checkout.
const (
	causeGreyButton = "grey"
	causeDesk       = "desk"
)

// ending is the last page that the shopper saw of one submission.
type ending struct {
	Reply
	label  string
	resent bool // the very same form has been sent more than once
}

// clear reports whether the shopper knows where they stand. A form that was sent twice must end on
// its order, as if it had been sent once. For any other, a page that names the order is enough.
func (e ending) clear() bool { return e.OnOrder || e.NamesOrder && !e.resent }

// judge goes by the number of orders first, and then by what the shopper saw. The ending that
// explains the run is the first unclear one, or else the last.
func (r *Run) judge(endings []ending) {
	r.Verdict = OK
	var decisive ending
	for _, decisive = range endings {
		if !decisive.clear() {
			r.Verdict = Confusing
			break
		}
	}
	r.Told, r.Cause = decisive.Told, cmp.Or(r.Cause, decisive.Cause)
	r.decisive = decisive.label
	if r.Orders > r.Scenario.Want {
		r.Verdict = Duplicate
	} else if r.Orders < r.Scenario.Want {
		r.Verdict = Lost
	}
}
