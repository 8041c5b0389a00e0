package checkout

import (
	"oneorder/models"
	"oneorder/models/desk"
)

// Count passes on what the desk's overview learns from this submission, if anything.
func (r Report) Count(count func(desk.Purchase)) {
	p := desk.Purchase{ID: desk.PurchaseID(r.Receipt.ID), Cents: r.Receipt.Lines.TotalCents()}
	switch r.Outcome {
	case models.Replayed:
		p.Facts = desk.Repeated
	case models.Edited:
		// An API client that reuses a key is told to order under a new one, and nothing would link the two.
		if r.fromForm() {
			p.Facts = desk.Repeated
		}
	case models.Spent, models.Busy:
		p.ID, p.Facts = desk.FormPurchase(r.RequestID), desk.Repeated
	case models.Ask:
		p.Facts = desk.Asked
	case models.Placed:
		// The desk learns of a second order from its RepeatOf, which names only one earlier order. If an
		// edited form was placed separately and was also asked about, that is the look-alike. So the
		// order that the form made first is reported here.
		if r.corrects != nil && !r.corrects.replace {
			p = desk.Purchase{ID: desk.PurchaseID(r.corrects.earlier.ID), Facts: desk.OrderedAgain}
		}
	}
	if p.Facts == desk.Repeated {
		p.StoppedBy = desk.RepeatTally(string(r.Layer))
	}
	if p.Facts != 0 {
		count(p)
	}
	// A scheme such as cached-response refuses one copy of a form and replays the next. Only the replay counts then.
	if p.Facts == desk.Repeated && p.ID > 0 && !r.scheme.UniqueIndex {
		count(desk.Purchase{ID: desk.FormPurchase(r.RequestID), Facts: desk.Superseded})
	}
}
