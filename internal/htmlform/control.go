package htmlform

import (
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// kind is how a control behaves.
type kind int

const (
	text kind = iota // a textarea, or any input that is typed into
	hidden
	checkbox
	radio
	menu // a select
	file
	submit
	image // a picture that submits
	inert // a button that sends nothing
)

var inputKinds = map[string]kind{
	"hidden": hidden, "checkbox": checkbox, "radio": radio, "file": file,
	"submit": submit, "image": image, "button": inert, "reset": inert,
}

// control is an input, a button, a select or a textarea.
type control struct {
	element           *goquery.Selection
	kind              kind
	name, value       string
	checked, disabled bool
	options           []*option // of a menu
	place             int       // see Field.Place
}

type option struct {
	value, label       string
	selected, disabled bool
}

func readControl(element *goquery.Selection) *control {
	c := &control{
		element: element, kind: inputKinds[strings.ToLower(element.AttrOr("type", ""))],
		name: element.AttrOr("name", ""), value: element.AttrOr("value", ""),
		checked: element.Is("[checked]"), disabled: isDisabled(element),
	}
	switch {
	case element.Is("textarea"):
		c.kind, c.value = text, element.Text()
	case element.Is("select"):
		c.kind, c.options = menu, readOptions(element)
	case element.Is("button") && c.kind != inert:
		c.kind = submit
	case c.kind == checkbox || c.kind == radio:
		c.value = element.AttrOr("value", "on")
	case c.kind == submit:
		c.value = element.AttrOr("value", "Submit")
	case c.kind == text:
		c.value = strings.NewReplacer("\r", "", "\n", "").Replace(c.value)
	}
	return c
}

// isDisabled is also true inside a disabled fieldset, except in its first legend.
func isDisabled(element *goquery.Selection) bool {
	for _, fieldset := range element.ParentsFiltered("fieldset[disabled]").EachIter() {
		if fieldset.ChildrenFiltered("legend").First().HasSelection(element).Length() == 0 {
			return true
		}
	}
	return element.Is("[disabled]")
}

func readOptions(menu *goquery.Selection) (options []*option) {
	var last, firstEnabled *option
	for _, element := range menu.Find("option").EachIter() {
		label := strings.Join(strings.Fields(element.Text()), " ")
		o := &option{element.AttrOr("value", label), label, element.Is("[selected]"), element.Is("[disabled], optgroup[disabled] > *")}
		if o.selected {
			if last != nil && !menu.Is("[multiple]") {
				last.selected = false
			}
			last = o
		}
		if firstEnabled == nil && !o.disabled {
			firstEnabled = o
		}
		options = append(options, o)
	}
	dropsDown := menu.Is(`:not([multiple]):not([size]), :not([multiple])[size="0"], :not([multiple])[size="1"]`)
	if dropsDown && last == nil && firstEnabled != nil {
		firstEnabled.selected = true
	}
	return options
}

func (c *control) submits() bool { return c.kind == submit || c.kind == image }

func (c *control) fields() (fields []Field) {
	switch {
	case c.kind == image: // it sends where it was clicked
		prefix := c.name
		if prefix != "" {
			prefix += "."
		}
		return []Field{{Name: prefix + "x", Value: "0"}, {Name: prefix + "y", Value: "0"}}
	case c.name == "", c.kind == inert, (c.kind == checkbox || c.kind == radio) && !c.checked:
		return nil
	case c.kind == file:
		return []Field{{Name: c.name, File: true}}
	case c.kind == hidden && strings.EqualFold(c.name, "_charset_"):
		return []Field{{Name: c.name, Value: "UTF-8"}}
	case c.kind == menu:
		for _, o := range c.options {
			if o.selected && !o.disabled {
				fields = append(fields, Field{Name: c.name, Value: o.value})
			}
		}
		return fields
	}
	return []Field{{Name: c.name, Value: c.value, Hidden: c.kind == hidden, Place: c.place}}
}
