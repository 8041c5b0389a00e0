package checkout

import (
	"context"
	"strconv"
	"strings"
	"time"

	"oneorder/internal/cache"
	"oneorder/models"
)

// receiptLifetime covers the retries that follow an order closely. The database answers later ones.
const receiptLifetime = time.Minute

func (a *attempt) takeID(ctx context.Context) bool {
	if !a.fromForm() {
		return false
	}
	stored, _ := a.redis.Take(ctx, a.idKey())
	return stored != ""
}

// fromReceipt believes only a receipt that was written for this database as it is now: see Store.Generation.
func (a *attempt) fromReceipt(ctx context.Context) (Result, bool) {
	stored, _ := a.redis.Get(ctx, a.receiptKey())
	text, generation, _ := strings.Cut(stored, "@")
	receipt, found := parseReceipt(text)
	found = found && generation != "" && generation == a.store.Generation()
	return Result{Decision: models.Repeat(receipt, a.draft.Digest), Layer: LayerReceipt}, found
}

func (a *attempt) fromDatabase(ctx context.Context) (Result, bool, error) {
	receipt, err := a.store.Receipt(ctx, a.Shopper, a.RequestID)
	return Result{Decision: models.Repeat(receipt, a.draft.Digest), Layer: LayerLookUp}, err == nil && receipt.ID != 0, err
}

// receiptFor returns the receipt to store, if the database has committed an order under this request ID.
func (a *attempt) receiptFor(r Result) []cache.Entry {
	if !r.Confirms() && r.Outcome != models.Edited {
		return nil
	}
	return []cache.Entry{{Key: a.receiptKey(), Value: formatReceipt(r.Receipt) + "@" + a.store.Generation(), TTL: receiptLifetime}}
}

func formatReceipt(r models.Receipt) string {
	return strconv.FormatInt(int64(r.ID), 10) + " " + r.Lines.String() + " " + strconv.FormatInt(int64(r.PlacedAt), 10) + " " + r.Digest
}

func parseReceipt(text string) (models.Receipt, bool) {
	if text == "" {
		return models.Receipt{}, false
	}
	idText, text, _ := strings.Cut(text, " ")
	linesText, text, _ := strings.Cut(text, " ")
	placedText, digest, _ := strings.Cut(text, " ")
	id, idErr := strconv.ParseInt(idText, 10, 64)
	lines, linesOK := models.ParseLines(linesText)
	placedAt, err := strconv.ParseInt(placedText, 10, 64)
	return models.Receipt{ID: models.OrderID(id), Digest: digest, PlacedAt: models.Time(placedAt), Lines: lines},
		idErr == nil && id > 0 && linesOK && err == nil && digest != ""
}
