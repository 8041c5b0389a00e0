package checkout

import (
	"sync"
	"time"

	"oneorder/models"
)

// recentReceipts keeps the receipts that API clients have just asked Redis for, so that a storm of
// retries does not cost a round trip each. A receipt never changes. The zero value is ready for use.
type recentReceipts struct {
	mu       sync.RWMutex
	receipts map[recentKey]models.Receipt
	until    time.Time // all are forgotten together
}

type recentKey struct {
	shopper   models.ShopperID
	requestID string
}

const maxRecent = 10_000

func (r *recentReceipts) find(t Ticket, now time.Time) (models.Receipt, bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	receipt, found := r.receipts[recentKey{t.Shopper, t.RequestID}]
	return receipt, found && now.Before(r.until)
}

func (r *recentReceipts) keep(t Ticket, receipt models.Receipt, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !now.Before(r.until) || len(r.receipts) >= maxRecent {
		r.receipts, r.until = map[recentKey]models.Receipt{}, now.Add(receiptLifetime)
	}
	r.receipts[recentKey{t.Shopper, t.RequestID}] = receipt
}
