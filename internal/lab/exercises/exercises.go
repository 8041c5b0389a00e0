// Package exercises holds the lab's exercises, each with its answer as edits to the schemes' source.
// A test applies the edits, builds the shop, and checks the cells that they are said to change.
package exercises

import (
	"fmt"
	"strings"

	"oneorder/internal/lab"
)

// Exercise is a change to one scheme. Its words are the messages "exercise."+Name with "-title",
// "-task" and "-answer".
type Exercise struct {
	Name     string
	Scheme   string // the column to watch
	Scenario string // the timeline to begin with
	File     string // the one to edit, from the root of the module
	Edits    []Edit
	Changes  []Change // every cell of the column that changes its verdict; for a new column, every one that is not ok
}

// Edit replaces whole lines, which occur once in the file.
type Edit struct{ Old, New string }

// Change is a cell's verdict before and after the answer.
type Change struct {
	Scenario      string
	Before, After lab.Verdict
}

// Apply returns the file's source with the answer in it.
func (e Exercise) Apply(source string) (string, error) {
	for _, edit := range e.Edits {
		if n := strings.Count(source, edit.Old); n != 1 {
			return "", fmt.Errorf("%s has these lines %d times, not once:\n%s", e.File, n, edit.Old)
		}
		source = strings.Replace(source, edit.Old, edit.New, 1)
	}
	return source, nil
}

// Diff is the answer for a reader: lines to remove start with "-", and lines to add with "+".
func (e Exercise) Diff() string {
	hunks := make([]string, len(e.Edits))
	for i, edit := range e.Edits {
		kept, added := "", edit.New
		if rest, extends := strings.CutPrefix(edit.New, edit.Old); extends {
			kept, added = edit.Old, rest
		}
		hunks[i] = marked(" ", kept) + marked("-", edit.Old[len(kept):]) + marked("+", added)
	}
	return strings.Join(hunks, "@@\n")
}

func marked(mark, text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(mark + line)
	}
	return lines.String()
}
