package checkout

import (
	"cmp"
	"context"

	"oneorder/models"
)

// A form that has placed its order may be sent again with other details. The shopper is then shown
// that order, and can replace it or order separately. Either choice is a correction.
type correction struct {
	earlier models.Order
	replace bool
}

// Correcting returns the submission as a correction of an order that its form has placed. Each order
// gives one request ID for this, so it has at most one correction however often that is sent or edited.
func (s Submission) Correcting(earlier models.Order, replace bool) Submission {
	s.SignedRequestID, s.corrects = s.after(earlier.ID), &correction{earlier, replace}
	if !replace {
		s.RepeatOf = cmp.Or(s.RepeatOf, earlier.ID)
	}
	return s
}

func (id SignedRequestID) after(earlier models.OrderID) SignedRequestID {
	id.RequestID = derivedID(id.RequestID, earlier.Number())
	return id
}

func (c *correction) apply(d *models.Draft) {
	d.FromCart = d.Lines.Without(c.earlier.Lines) // the earlier order has taken its own goods out
	if c.replace {
		d.Replaces = c.earlier.ID
	}
}

// Latest follows an order of a form through its corrections. It returns the one with this digest if
// there is one, and otherwise the last.
func (c *Checkout) Latest(ctx context.Context, form SignedRequestID, order models.Receipt, digest string) (models.Receipt, error) {
	for order.Digest != digest {
		next, err := c.Store.Receipt(ctx, form.Shopper, form.after(order.ID).RequestID)
		if err != nil || next.ID == 0 {
			return order, err
		}
		order = next
	}
	return order, nil
}
