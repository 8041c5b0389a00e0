package htmlform

import (
	"fmt"
	"slices"
	"strings"
)

// Set does what a person would to make the named field send these values. It types a text, chooses
// an option by its value or its label, ticks exactly the boxes with these values, or presses a button.
// A lone checkbox also takes on, yes or true, and off, no, false or nothing.
func (f *Form) Set(name string, values ...string) error {
	if boxes := f.named(name, checkbox, radio); boxes != nil { // before hidden, which frameworks add for "not ticked"
		return tick(boxes, values)
	}
	if menus := f.named(name, menu); menus != nil {
		return menus[0].choose(values)
	}
	if texts := append(f.named(name, text), f.named(name, hidden)...); texts != nil {
		if len(values) > len(texts) {
			return fmt.Errorf("it has %d values, but the form has room for %d", len(values), len(texts))
		}
		for i, value := range values {
			texts[i].value, texts[i].place = value, 0
		}
		return nil
	}
	if buttons := f.named(name, submit, image); buttons != nil {
		i := slices.IndexFunc(buttons, func(c *control) bool { return slices.Equal(values, []string{c.value}) })
		if i < 0 {
			return notOffered(valuesOf(buttons))
		}
		f.pressed = buttons[i]
		return nil
	}
	return fmt.Errorf("the form has no field %q that takes text", name)
}

func tick(boxes []*control, values []string) error {
	offered := valuesOf(boxes)
	if boxes[0].kind == radio && len(values) != 1 {
		return notOffered(offered)
	}
	if boxes[0].kind == checkbox && len(values) == 1 && !slices.Contains(offered, values[0]) {
		switch word := strings.ToLower(values[0]); {
		case slices.Contains([]string{"", "off", "no", "false", "0"}, word):
			values = nil
		case slices.Contains([]string{"on", "yes", "true", "1"}, word) && len(boxes) == 1:
			values = offered
		}
	}
	for _, value := range values {
		if !slices.Contains(offered, value) {
			return notOffered(offered)
		}
	}
	for _, box := range boxes {
		box.checked = slices.Contains(values, box.value)
	}
	return nil
}

func (c *control) choose(values []string) error {
	var enabled []*option
	var offered []string
	for _, o := range c.options {
		o.selected = false
		if !o.disabled {
			enabled, offered = append(enabled, o), append(offered, o.value)
		}
	}
	for _, value := range values {
		i := slices.Index(offered, value)
		if i < 0 {
			i = slices.IndexFunc(enabled, func(o *option) bool { return strings.EqualFold(o.label, value) })
		}
		if i < 0 || len(values) > 1 && !c.element.Is("[multiple]") {
			return notOffered(offered)
		}
		enabled[i].selected = true
	}
	return nil
}

func valuesOf(controls []*control) (values []string) {
	for _, c := range controls {
		values = append(values, c.value)
	}
	return values
}

func notOffered(offered []string) error {
	const most = 12
	if len(offered) > most {
		offered = append(offered[:most:most], "…")
	}
	return fmt.Errorf("choose one of %q", offered)
}
