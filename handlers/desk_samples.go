package handlers

import (
	"context"

	"oneorder/internal/samplecases"
	"oneorder/models"
)

func (s *server) samples() samplecases.Shop { return samplecases.Shop{Orders: s.Orders, Desk: s.Desk} }

// mayMakeSamples reports whether this is a local demo that has no sample cases yet.
func (v *visit) mayMakeSamples() (bool, error) {
	if !v.isLocalDemo(v.c.Request()) {
		return false, nil
	}
	last, err := v.samples().Last(v.ctx)
	return last == 0, err
}

// makeSamples runs to its end even if the browser leaves, as it does when the button is pressed again.
func makeSamples(v *visit) error {
	if !v.isLocalDemo(v.c.Request()) {
		return models.ErrNotFound
	}
	if _, err := v.samples().Make(context.WithoutCancel(v.ctx)); err != nil {
		return err
	}
	return v.redirect("/desk")
}
