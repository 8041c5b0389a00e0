package external

import (
	"errors"
	"fmt"

	"oneorder/internal/htmlform"
	"oneorder/internal/lab"
)

// order is a lab.Form: a filled-in form, or a call of the API.
type order struct {
	call
	form      *htmlform.Submission // nil for the API
	key       string               // of the API call
	corrected *order               // the same with --edit, if that was given
	original  *order               // of a corrected one
}

func (o *order) Content() string {
	if o.form != nil {
		return fmt.Sprint(o.form.URL, o.form.Fields) // not the body, whose multipart boundary is random
	}
	return o.key + string(o.body)
}

// Corrected makes the change that --edit names, since check cannot know which field is the address.
func (o *order) Corrected(string) lab.Form { return o.corrected }

// Greys is false, because check runs no JavaScript.
func (o *order) Greys() bool { return false }

func (o *order) correctedBy(corrected *order) *order {
	o.corrected, corrected.original = corrected, o
	return o
}

var errEditChangesNothing = errors.New("--edit changes nothing: the field has that value already")
