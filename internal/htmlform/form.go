// Package htmlform reads, fills in and encodes an HTML form as a browser with JavaScript off does.
// It follows "Form submission" in the HTML standard. Text is always UTF-8, and no file is ever chosen.
package htmlform

import (
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// Form is one form of a page, with what has been typed into it.
type Form struct {
	element  *goquery.Selection
	page     *goquery.Selection
	controls []*control
	pressed  *control // nil if the form has no submit button
}

// Field is one name and value that a form sends.
type Field struct {
	Name, Value string
	File        bool // it is a file input, which sends an empty file
	Hidden      bool
	// Place says where the value came from: 1 for the page's first input or button of this name, 2
	// for the next, and so on. It is 0 for a value that was typed or chosen.
	Place int
}

// All returns the forms of a page.
func All(page *goquery.Document) []*Form {
	return goquery.Map(page.Find("form").Not("template *"), func(_ int, element *goquery.Selection) *Form { return Read(element) })
}

// Read returns a form as it is before any typing. Its first submit button is the one that is pressed.
func Read(element *goquery.Selection) *Form {
	f := &Form{element: element, page: element.Parents().Last()}
	places := map[string]int{}
	latest := false // this form is the latest to have opened
	for _, candidate := range f.page.Find("form, input, button, select, textarea").EachIter() {
		if candidate.Is("form") {
			latest = candidate.IsSelection(element)
			continue
		}
		c := readControl(candidate)
		if candidate.Is("input, button") {
			places[c.name]++
			c.place = places[c.name]
		}
		if f.owns(candidate, latest) && candidate.Closest("template, datalist").Length() == 0 {
			f.add(c)
		}
	}
	return f
}

func (f *Form) owns(control *goquery.Selection, latest bool) bool {
	if id, named := control.Attr("form"); named {
		return id != "" && id == f.ID()
	}
	if owner := control.Closest("form"); owner.Length() > 0 {
		return owner.IsSelection(f.element)
	}
	// The parser closes a form that opens between a table's rows at once, but the rows after it still belong to it.
	return latest && f.element.Is("table > *, tbody > *, tr > *") && f.element.Closest("table").HasSelection(control).Length() > 0
}

func (f *Form) add(c *control) {
	if c.kind == radio && c.checked { // of two that are marked as checked, the last one is
		for _, earlier := range f.named(c.name, radio) {
			earlier.checked = false
		}
	}
	if f.pressed == nil && c.submits() && !c.disabled {
		f.pressed = c
	}
	f.controls = append(f.controls, c)
}

// named returns the controls of this name that can be used, of the given kinds or else of any.
func (f *Form) named(name string, kinds ...kind) (found []*control) {
	for _, c := range f.controls {
		if c.name == name && !c.disabled && c.kind != inert && (kinds == nil || slices.Contains(kinds, c.kind)) {
			found = append(found, c)
		}
	}
	return found
}

// ID is the form's id attribute.
func (f *Form) ID() string { return f.element.AttrOr("id", "") }

// Has reports whether the form has a field of this name that is not disabled.
func (f *Form) Has(name string) bool { return len(f.named(name)) > 0 }

// Names lists the fields that Has reports.
func (f *Form) Names() (names []string) {
	for _, c := range f.controls {
		if c.name != "" && f.Has(c.name) && !slices.Contains(names, c.name) {
			names = append(names, c.name)
		}
	}
	return names
}

// IsPassword reports whether a browser hides what is typed into this field.
func (f *Form) IsPassword(name string) bool {
	return slices.ContainsFunc(f.named(name), func(c *control) bool { return strings.EqualFold(c.element.AttrOr("type", ""), "password") })
}

// Missing lists the required fields that have no value. A browser would not send the form without them.
func (f *Form) Missing() []string {
	sent := f.Fields()
	return slices.DeleteFunc(f.Names(), func(name string) bool {
		required := slices.ContainsFunc(f.named(name), func(c *control) bool { return c.element.Is("[required]") })
		return !required || slices.ContainsFunc(sent, func(field Field) bool { return field.Name == name && field.Value != "" && !field.Hidden })
	})
}

// Fresh returns the form as it was before any typing.
func (f *Form) Fresh() *Form { return Read(f.element) }

// Fields returns what the form sends, in the page's order. It leaves out every button but the pressed one.
func (f *Form) Fields() []Field { return f.fields(f.pressed) }

// FieldsWithoutButton returns what the form sends when no button is pressed.
func (f *Form) FieldsWithoutButton() []Field { return f.fields(nil) }

func (f *Form) fields(pressed *control) (fields []Field) {
	for _, c := range f.controls {
		if !c.disabled && (!c.submits() || c == pressed) {
			fields = append(fields, c.fields()...)
		}
	}
	return fields
}

// attribute returns the form's attribute, unless the pressed button overrides it, as with formaction.
func (f *Form) attribute(name string) string {
	value := f.element.AttrOr(name, "")
	if f.pressed != nil {
		value = f.pressed.element.AttrOr("form"+name, value)
	}
	return strings.TrimSpace(value)
}
