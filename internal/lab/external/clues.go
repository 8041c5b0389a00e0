package external

import (
	"strings"

	"oneorder/internal/htmlform"
)

// Clues help to find the mistake when a check cannot go on. A shop may refuse a step under status
// 200, or send the browser back to its sign-in page, so the error often shows only some steps later.
type Clues struct {
	Steps  []string // that led to the latest order form
	Output string   // the end of what --start has printed, if the latest request got a 5xx or no answer
}

// Clues is called after Close, when the shop's output is complete.
func (c *Checker) Clues() Clues {
	clues := Clues{Steps: c.steps}
	if c.process != nil && c.process.started && c.failing.Load() {
		clues.Output = c.process.output()
	}
	return clues
}

// noteAnswer quotes only the page that answers a form directly, since that is where a shop shows mistakes.
func (c *Checker) noteAnswer(sent call, a answer, isForm bool) {
	words := c.trail(a)
	if isForm && !a.followed() {
		words = c.quote(a)
	}
	c.steps = append(c.steps, c.describe(sent)+" answered "+words)
}

func (c *Checker) noteForm(form *htmlform.Form) {
	step := "  The form there has " + c.secrets.beginning(strings.Join(form.Names(), ", "))
	if missing := form.Missing(); len(missing) > 0 {
		step += ". It requires " + c.secrets.beginning(strings.Join(missing, ", ")) + ", which no --set fills in"
	}
	c.steps = append(c.steps, step)
}
