package checkout

import (
	"net/url"
	"strings"

	"oneorder/models"
)

// Button is the name of one of the checkout form's buttons.
type Button string

// The buttons.
const (
	Place    Button = ""         // also what Enter in a field presses
	Again    Button = "again"    // yes, a second order
	Keep     Button = "keep"     // no, one is enough
	Replace  Button = "replace"  // cancel the order that this form placed, and place this one
	Separate Button = "separate" // place this one as well
	Adjust   Button = "adjust"   // cut the form down to what is in stock
	Leave    Button = "go"       // keep the typing, and go to another page
	Language Button = "lang"
)

// Orders reports whether the button can place an order.
func (b Button) Orders() bool { return b == Place || b == Again || b == Replace || b == Separate }

// Press is the button that sent a form, with the orders that its value names. Consent travels nowhere
// else, so a form that is sent by any other means consents to nothing beyond its own order.
type Press struct {
	Button    Button
	Corrects  models.OrderID // for Replace and Separate
	LookAlike models.OrderID // the order that the question named
	To        string         // the path for Leave, or the language for Language
}

// Value is the button's value.
func (p Press) Value() string {
	if p.To != "" {
		return p.To
	}
	var numbers []string
	for _, id := range []models.OrderID{p.Corrects, p.LookAlike} {
		if id != 0 {
			numbers = append(numbers, id.Number())
		}
	}
	return strings.Join(numbers, " ")
}

// Despite returns the press that also says yes to the question about a look-alike.
func (p Press) Despite(lookAlike models.OrderID) Press {
	if p.Button == Place {
		p.Button = Again
	}
	p.LookAlike = lookAlike
	return p
}

// ReadPress finds the button in a form. The buttons that order nothing are tried first, and one whose
// value cannot be read gives no consent.
func ReadPress(form url.Values) Press {
	for _, button := range []Button{Leave, Language, Adjust, Keep, Again, Separate, Replace} {
		if !form.Has(string(button)) {
			continue
		}
		value, press := form.Get(string(button)), Press{Button: button}
		first, second, _ := strings.Cut(value, " ")
		switch button {
		case Leave, Language:
			press.To = value
		case Replace, Separate:
			press.Corrects, _ = models.ParseNumber(first)
			press.LookAlike, _ = models.ParseNumber(second)
		default:
			press.LookAlike, _ = models.ParseNumber(first)
		}
		if button.Orders() && (first == "" || press.Value() != value) {
			return Press{}
		}
		return press
	}
	return Press{}
}
