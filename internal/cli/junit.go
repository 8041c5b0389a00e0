package cli

import (
	"fmt"

	"oneorder/internal/junit"
	"oneorder/internal/lab"
)

// junitCases has one case for each of the lab's cells.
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
