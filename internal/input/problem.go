// Package input checks what people type, and finds out when two spellings mean the same. The shop stores
// text as it was typed, with only its ends trimmed. The normalised forms made here are for comparing.
package input

// Cause says what is wrong with a value. The views put it into words.
type Cause string

// The causes. The empty Cause means that nothing is wrong.
const (
	Missing    Cause = "missing"
	TooLong    Cause = "too-long"
	TooShort   Cause = "too-short"
	Unreadable Cause = "unreadable" // control characters, or bytes that are not UTF-8
	Malformed  Cause = "malformed"
	StrayComma Cause = "stray-comma" // in a number, a comma that does not mark thousands
	Unknown    Cause = "unknown"
	Taken      Cause = "taken"
	TooSmall   Cause = "too-small"
	TooLarge   Cause = "too-large"
	NotOffered Cause = "not-offered"
)

// Problem is one refused field.
type Problem struct {
	Field string
	Cause Cause
	Limit int // the limit that was passed, if one was
}

// Problems lists the refused fields of a form, in the form's order.
type Problems []Problem

// Add records a problem, unless the cause is empty or the field has one already.
func (p *Problems) Add(field string, cause Cause, limit int) {
	if _, has := p.Of(field); cause != "" && !has {
		*p = append(*p, Problem{field, cause, limit})
	}
}

// Of returns the field's problem, if it has one.
func (p Problems) Of(field string) (Problem, bool) {
	for _, problem := range p {
		if problem.Field == field {
			return problem, true
		}
	}
	return Problem{}, false
}

// Optional checks trimmed text that may be empty. The limit counts characters.
func (p *Problems) Optional(field, text string, limit int) {
	p.Add(field, checkText(text, limit), limit)
}

// Required is Optional for text that must hold something visible.
func (p *Problems) Required(field, text string, limit int) {
	p.Optional(field, text, limit)
	if blank(text) {
		p.Add(field, Missing, 0)
	}
}
