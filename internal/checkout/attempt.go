package checkout

import (
	"context"
	"time"

	"oneorder/internal/cache"
	"oneorder/internal/clock"
	"oneorder/internal/input"
	"oneorder/models"
)

// attempt is one submission on its way through a scheme, with the steps that schemes share.
type attempt struct {
	Submission
	began  time.Time
	scheme *Scheme
	store  Store
	redis  cache.Session
	clock  clock.Clock
	draft  models.Draft
}

func newAttempt(c *Checkout, s Submission) *attempt {
	a := &attempt{Submission: s, began: c.Clock.Now(), scheme: c.Scheme, store: c.Store, redis: c.Redis.Session(), clock: c.Clock}
	if !s.fromForm() {
		a.scheme = Layered
	}
	a.draft = models.Draft{
		Shopper: s.Shopper, Customer: s.Customer, Lines: s.Lines.Merged(), Delivery: Trimmed(s.Delivery),
		ByCard: s.ByCard(), ShownCents: s.ShownCents, RepeatOf: s.RepeatOf, LookUp: a.scheme.LookUp, Ask: a.scheme.Support,
	}
	a.draft.SetDigest()
	if a.scheme.UniqueIndex {
		a.draft.RequestID = s.RequestID
	}
	if s.fromForm() {
		a.draft.ByForm, a.draft.FromCart = true, a.draft.Lines
		if s.corrects != nil {
			s.corrects.apply(&a.draft)
		} else if a.scheme.CartID {
			a.draft.CartID = s.RequestID
		}
	}
	return a
}

// check must pass before save, for it also fills in the draft's keys and fingerprint.
func (a *attempt) check() (refusal Result, ok bool) {
	phoneKey, problems := checkFields(a.Lines, &a.draft)
	problems.Add("payment", a.checkPayment(), 0)
	if problems != nil {
		return invalid(problems...), false
	}
	a.draft.SetKeys(phoneKey)
	return Result{}, true
}

func (a *attempt) save(ctx context.Context) (Result, error) {
	decision, err := a.store.Save(ctx, &a.draft)
	layer := LayerWriter
	switch decision.Outcome {
	case models.Replayed, models.Edited:
		layer = LayerIndex
	case models.Spent:
		layer = LayerConstraint
	case models.Ask:
		layer = LayerQuestion
	case models.Unpayable:
		return invalid(unpayable(decision.TotalCents)), err
	}
	return Result{Decision: decision, Layer: layer}, err
}

func invalid(problems ...input.Problem) Result {
	return Result{Outcome: models.Invalid, Layer: LayerFields, Problems: problems}
}

func refuse(outcome models.Outcome, layer Layer, err error) (Result, error) {
	return Result{Outcome: outcome, Layer: layer}, err
}
