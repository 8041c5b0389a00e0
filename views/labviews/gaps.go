package labviews

import (
	"slices"

	"oneorder/internal/lab"
	"oneorder/internal/lab/lesson"
	"oneorder/views"
)

// gap is the runs of one scheme that go wrong for the same reason.
type gap struct {
	verdict lab.Verdict
	reason  string
	runs    []*lab.Run
}

// gapsOf lists the worst first. The words come from the runs, so they cover every failure and no other.
func gapsOf(l *views.Locale, runs lesson.Column) (gaps []gap) {
	for _, verdict := range append([]lab.Verdict{lab.Failed, lab.Duplicate, lab.Lost, lab.Confusing}, lab.PaymentFaults()...) {
		for _, run := range runs.With(verdict) {
			reason := Reason(l, run)
			if i := slices.IndexFunc(gaps, func(g gap) bool { return g.verdict == verdict && g.reason == reason }); i >= 0 {
				gaps[i].runs = append(gaps[i].runs, run)
			} else {
				gaps = append(gaps, gap{verdict, reason, []*lab.Run{run}})
			}
		}
	}
	return gaps
}
