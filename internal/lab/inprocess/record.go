package inprocess

import (
	"cmp"
	"context"

	"oneorder/internal/cache"
	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/internal/lab"
	"oneorder/internal/lab/throwaway"
	"oneorder/models"
)

// record puts a step on the timeline, after any SQL that came before it.
func (t *target) record(r *request, event lab.Event) {
	t.recordPageSQL(r)
	r.Record(event)
}

// recordPageSQL shows the statements that the handler ran outside the scheme, so that the timeline has all that is counted.
func (t *target) recordPageSQL(r *request) {
	if statements := t.sql.take(r); statements != nil {
		r.Record(lab.Event{From: lab.Shop, To: lab.Database, Note: "page-sql", SQL: statements})
	}
}

// recordRedis puts each command of one round trip on the timeline. It sends them one by one, in the
// order in which Redis would run them, so that each step shows the keys as that command left them.
func (t *target) recordRedis(ctx context.Context, cmds []*cache.Command, send cache.Send) (failure error) {
	r := t.step(ctx)
	t.stopFor(throwaway.CommandError(cmds))
	t.recordPageSQL(r)
	r.Cost.RedisTrips++
	r.Cost.RedisCommands += len(cmds)
	for i, cmd := range cmds {
		err := faults.Redis(t)(ctx, cmds[i:i+1], send)
		event := lab.Event{From: lab.Shop, To: lab.Redis, Act: actOf(cmd), Key: t.shop.KeyOf(cmd)}
		event.Text, event.Reply = t.shop.Describe(cmd)
		if err != nil {
			event.Act, event.Fault, event.Reply = lab.ActUnavailable, t.redisDown.Load(), err.Error()
		}
		if i > 0 {
			event.Note = lab.NoteSameTrip
		}
		r.Record(event)
		failure = cmp.Or(failure, err)
	}
	return failure
}

// actOf says what a command did.
func actOf(cmd *cache.Command) lab.Act {
	switch {
	case cmd.Op == cache.Claim && cmd.Missing:
		return lab.ActLocked
	case cmd.Op == cache.Claim:
		return lab.ActLockBusy
	case cmd.Op == cache.Set:
		return lab.ActStored
	case cmd.Missing:
		return lab.ActMissed
	case cmd.Op == cache.Get:
		return lab.ActFound
	case cmd.Op == cache.Take:
		return lab.ActTaken
	case cmd.Reply == "1":
		return lab.ActDeleted
	}
	return lab.ActKept
}

// recordedStore puts each of a scheme's calls to the database on the timeline, with its SQL.
type recordedStore struct {
	checkout.Store
	t *target
}

func (s recordedStore) Save(ctx context.Context, draft *models.Draft) (models.Decision, error) {
	r := s.begin(ctx)
	decision, err := s.Store.Save(ctx, draft)
	s.finish(r, err, lab.Event{
		Note: "save", Act: lab.ActSaved, Key: throwaway.Abbreviate(draft.RequestID),
		Outcome: string(decision.Outcome), Order: number(decision.Receipt),
	})
	return decision, err
}

func (s recordedStore) Receipt(ctx context.Context, shopper models.ShopperID, requestID string) (models.Receipt, error) {
	return s.lookUp(ctx, requestID, func() (models.Receipt, error) { return s.Store.Receipt(ctx, shopper, requestID) })
}

func (s recordedStore) PlainReceipt(ctx context.Context, shopper models.ShopperID, requestID string) (models.Receipt, error) {
	return s.lookUp(ctx, requestID, func() (models.Receipt, error) { return s.Store.PlainReceipt(ctx, shopper, requestID) })
}

func (s recordedStore) lookUp(ctx context.Context, requestID string, read func() (models.Receipt, error)) (models.Receipt, error) {
	r := s.begin(ctx)
	receipt, err := read()
	event := lab.Event{Note: "look-up", Act: lab.ActFound, Key: throwaway.Abbreviate(requestID), Reply: number(receipt)}
	if receipt.ID == 0 {
		event.Act, event.Reply = lab.ActMissed, "(0 rows)"
	}
	if r.report.Submission != nil { // the scheme has decided, and the handler asks for its page
		event.Act = ""
	}
	s.finish(r, err, event)
	return receipt, err
}

func (s recordedStore) begin(ctx context.Context) *request {
	r := s.t.step(ctx)
	s.t.recordPageSQL(r)
	return r
}

func (s recordedStore) finish(r *request, err error, event lab.Event) {
	event.From, event.To, event.SQL = lab.Shop, lab.Database, s.t.sql.take(r)
	if err != nil {
		event.Act, event.Outcome, event.Reply = lab.ActUnavailable, "", err.Error()
	}
	r.Record(event)
}

// number is empty if the receipt is for no order.
func number(receipt models.Receipt) string {
	if receipt.ID == 0 {
		return ""
	}
	return receipt.ID.Number()
}
