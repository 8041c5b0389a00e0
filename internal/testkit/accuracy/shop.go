package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"

	"gorm.io/gorm"

	"oneorder/internal/app"
	"oneorder/internal/cache"
	"oneorder/internal/checkout"
	"oneorder/internal/clock"
	"oneorder/internal/shopper"
	"oneorder/models"
	"oneorder/models/desk"
)

const product = "mug"

// order places the rows in a new shop, in the file's order, and fills in the case of each. A row that
// the shop refuses is in no case, and so counts against the recall.
func order(ctx context.Context, rows []row, country string) (refused int, err error) {
	dir, err := os.MkdirTemp("", "accuracy")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	redis, err := cache.Open("")
	if err != nil {
		return 0, err
	}
	shop, err := app.Open(ctx, app.Settings{
		Database: models.Options{Dir: dir, Clock: new(clock.Wall), Log: slog.Default()}, Redis: redis, Scheme: checkout.Layered,
	})
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, shop.Close()) }()
	server := httptest.NewServer(shop)
	defer server.Close()
	err = shop.Store.DB.Write(ctx, "stocking up", func(tx *gorm.DB) error {
		return tx.Model(&models.Product{}).Where("sku = ?", product).Update("stock", len(rows)).Error
	})
	if err != nil {
		return 0, err
	}

	placed := map[models.OrderID]*row{}
	for i := range rows {
		id, err := place(ctx, server, &rows[i], country, i)
		if err != nil {
			return 0, fmt.Errorf("ordering for %q: %w", rows[i].name, err)
		} else if id != 0 {
			placed[id] = &rows[i]
		}
	}
	if err := shop.Desk.Check(ctx); err != nil {
		return 0, err
	}
	var members []desk.CaseOrder
	err = shop.Store.DB.Read(ctx, "reading the cases", func(q *gorm.DB) error { return q.Find(&members).Error })
	for _, member := range members {
		placed[member.OrderID].inCase = member.CaseID
	}
	return len(rows) - len(placed), err
}

// place orders as a new guest with a phone of its own. It returns zero if the shop refuses a field.
func place(ctx context.Context, server *httptest.Server, r *row, country string, n int) (models.OrderID, error) {
	guest, err := shopper.NewApp(ctx, server.URL, server.Client())
	if err != nil {
		return 0, err
	}
	body, err := json.Marshal(map[string]any{
		"lines": []shopper.Line{{SKU: product, Quantity: 1}}, "phone": fmt.Sprintf("+86 138 %08d", n),
		"name": r.name, "country": country, "address": r.address, "postcode": r.postcode,
	})
	if err != nil {
		return 0, err
	}
	reply, err := guest.Call(ctx, http.MethodPost, "/orders", fmt.Sprint("row-", n), body)
	if err != nil || reply.Status == http.StatusUnprocessableEntity {
		return 0, err
	}
	id, ok := models.ParseNumber(reply.Number)
	if !ok {
		return 0, fmt.Errorf("status %d: %s", reply.Status, reply.Body)
	}
	return id, nil
}
