package inprocess

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/checkout"
	"oneorder/internal/faults"
	"oneorder/internal/lab"
	"oneorder/models"
)

// recordRedis puts each command of one round trip on the timeline.
func (t *target) recordRedis(ctx context.Context, cmds []redis.Cmder, send redis.ProcessPipelineHook) error {
	err := faults.Redis(t)(ctx, cmds, send)
	r := requestOf(ctx)
	r.Cost.RedisTrips++
	r.Cost.RedisCommands += len(cmds)
	for _, cmd := range cmds {
		event := lab.Event{From: lab.Shop, To: lab.Redis}
		event.Text, event.Reply = t.shop.Describe(cmd)
		if err != nil {
			event.Fault, event.Reply = true, err.Error()
		}
		r.Record(event)
	}
	return err
}

// recordedStore puts each of a scheme's calls to the database on the timeline, with its SQL.
type recordedStore struct {
	checkout.Store
	sql *sqlLog
}

func (s recordedStore) Save(ctx context.Context, draft *models.Draft) (models.Decision, error) {
	decision, err := s.Store.Save(ctx, draft)
	requestOf(ctx).Record(lab.Event{
		From: lab.Shop, To: lab.Database, Note: "save", SQL: s.sql.recent(),
		Outcome: string(decision.Outcome), Order: number(decision.Receipt),
	})
	return decision, err
}

func (s recordedStore) Receipt(ctx context.Context, shopper models.ShopperID, requestID string) (models.Receipt, error) {
	receipt, err := s.Store.Receipt(ctx, shopper, requestID)
	if r := requestOf(ctx); r.Label != "" {
		r.Record(lab.Event{From: lab.Shop, To: lab.Database, Note: "look-up", SQL: s.sql.recent(), Reply: cmp.Or(number(receipt), "(0 rows)")})
	}
	return receipt, err
}

// number is empty if the receipt is for no order.
func number(receipt models.Receipt) string {
	if receipt.ID == 0 {
		return ""
	}
	return receipt.ID.Number()
}

// sqlLog tells whose SQL a statement is. The order writer runs on its own goroutine, with no request's
// context. But only one request moves at a time, so every statement belongs to the one that does.
type sqlLog struct {
	mu         sync.Mutex
	moving     *request // nil if none is
	statements []string
}

// follow starts a new list of statements, for r. It returns the request that was followed before.
func (l *sqlLog) follow(r *request) (before *request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before = l.moving
	l.moving, l.statements = r, nil
	return before
}

func (l *sqlLog) add(statement string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.moving != nil {
		l.moving.Cost.SQL++
		l.statements = append(l.statements, strings.Join(strings.Fields(statement), " "))
	}
}

// recent returns the statements since the last event, since recording one calls State and so follow.
func (l *sqlLog) recent() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.statements
}
