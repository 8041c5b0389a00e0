package lab

import "cmp"

// Verdict is the judgement of a run.
type Verdict string

// The verdicts.
const (
	OK        Verdict = "ok"
	Duplicate Verdict = "duplicate"
	Lost      Verdict = "lost"
	Confusing Verdict = "confusing" // the count is right, but the shopper cannot know that
)

// ending is the last page that the shopper saw of one submission.
type ending struct {
	told, cause string
	resend      bool // the very same form has been sent more than once
	onOrder     bool // it is an order's own page
	namesOrder  bool
}

func (e ending) clear() bool { return e.onOrder || e.namesOrder && !e.resend }

// judge goes by the rows first, and then by what the shopper saw.
func (r *Run) judge(endings []ending) {
	r.Verdict = OK
	var decisive ending
	for _, e := range endings {
		if r.Verdict == OK {
			if decisive = e; !e.clear() {
				r.Verdict = Confusing
			}
		}
	}
	r.Told, r.Cause = decisive.told, cmp.Or(r.Cause, decisive.cause)
	if r.Orders > r.Scenario.Want {
		r.Verdict = Duplicate
	} else if r.Orders < r.Scenario.Want {
		r.Verdict = Lost
	}
}
