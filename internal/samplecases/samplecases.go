// Package samplecases gives a desk something to work on, in a local demo and in the lab's private shops.
package samplecases

import (
	"context"
	"errors"
	"slices"

	"oneorder/internal/input"
	"oneorder/internal/orders"
	"oneorder/models"
	"oneorder/models/desk"
)

// ErrNoGoods says that the shop has too little for sale to place the samples.
var ErrNoGoods = errors.New("too little is in stock for the sample orders")

// actor is who ships and decides in the samples' histories.
const actor models.Actor = "samples"

// sample is one order. Its ID is its request ID, so placing it again places nothing.
type sample struct {
	id, sku string
	models.Delivery
	onPurpose bool // the shopper of the sample before it wanted a second one
	// then does what an agent would have done with the order.
	then func(Shop, context.Context, models.OrderID) error
}

func samples() []sample {
	lamp := models.Delivery{Name: "Example One", Phone: "07700 900001", Country: "GB", Address: "4 Example Street"}
	lampAgain := models.Delivery{Name: "E. One", Phone: "+44 7700 900001", Country: "GB", Address: "4 Example St"}
	teapot := models.Delivery{Name: "示例顾客", Phone: "138 0013 8000", Country: "CN", Address: "示例路 88 号 501 室"}
	candle := models.Delivery{Name: "Example Three", Phone: "(415) 555-0132", Country: "US", Address: "9 Example Avenue"}
	clock := models.Delivery{Name: "Example Four", Phone: "07700 900004", Country: "GB", Address: "Example Cottage"}
	kettle := models.Delivery{Name: "Example Five", Phone: "07700 900005", Country: "GB", Address: "57 Specimen Road"}
	return []sample{
		{id: "due-back", sku: "kettle", Delivery: kettle, then: Shop.ship},
		{id: "kept", sku: "kettle", Delivery: kettle, then: Shop.keepOnly},

		{id: "shipped", sku: "clock", Delivery: clock, then: Shop.ship},
		{id: "near-miss-1", sku: "lamp", Delivery: lamp},
		{id: "near-miss-2", sku: "lamp", Delivery: lampAgain},
		{id: "copy-1", sku: "teapot", Delivery: teapot},
		{id: "copy-2", sku: "teapot", Delivery: teapot},
		{id: "copy-3", sku: "teapot", Delivery: teapot},
		{id: "wanted-1", sku: "candle", Delivery: candle},
		{id: "wanted-2", sku: "candle", Delivery: candle, onPurpose: true},
		{id: lastSample, sku: "clock", Delivery: clock},
	}
}

const lastSample = "copy-of-shipped"

// shopperOf names a guest that no browser can be, for the shop signs no cookie with such an ID.
func shopperOf(sampleID string) models.ShopperID { return models.ShopperID("sample-" + sampleID) }

// Shop is what the samples need of a shop.
type Shop struct {
	Orders orders.Orders
	Desk   *desk.Desk
}

// Last returns the last of the sample orders, or zero if they have not all been placed.
func (s Shop) Last(ctx context.Context) (models.OrderID, error) {
	receipt, err := s.Orders.Receipt(ctx, shopperOf(lastSample), lastSample)
	return receipt.ID, err
}

// Make leaves a return that is due back, and four open cases: a near miss, three copies, a pair ordered
// on purpose, and a copy of an order that has shipped. It returns the last order. Each step is safe to
// repeat, so two calls at once make the samples once, and a call after a failure finishes them.
func (s Shop) Make(ctx context.Context) (last models.OrderID, err error) {
	if last, err = s.Last(ctx); err != nil {
		return 0, err
	} else if last != 0 {
		return last, s.Desk.Check(ctx)
	}
	catalogue, err := s.Orders.Catalogue()
	if err != nil {
		return 0, err
	}
	var shopper models.ShopperID
	all := samples()
	for _, sample := range all {
		draft := &models.Draft{RequestID: sample.id, LookUp: true, Delivery: sample.Delivery}
		if sample.onPurpose {
			draft.RepeatOf = last
		} else {
			shopper = shopperOf(sample.id)
		}
		draft.Shopper, draft.Customer.ID = shopper, shopper
		sku, found := inStock(catalogue, sample.sku, len(all))
		if !found {
			return 0, ErrNoGoods
		}
		if last, err = s.place(ctx, draft, sku); err != nil {
			return 0, err
		}
		if sample.then == nil {
			continue
		}
		if err := s.Desk.Check(ctx); err != nil {
			return 0, err
		}
		if err := sample.then(s, ctx, last); err != nil {
			return 0, err
		}
	}
	return last, s.Desk.Check(ctx)
}

// inStock returns the wanted product, or another if staff have hidden it or it is nearly sold out.
func inStock(catalogue *models.Catalogue, wanted string, units int) (sku string, found bool) {
	if product, forSale := catalogue.Find(wanted); forSale && product.Stock >= units {
		return wanted, true
	}
	if i := slices.IndexFunc(catalogue.Products, func(p models.Product) bool { return p.Stock >= units }); i >= 0 {
		return catalogue.Products[i].SKU, true
	}
	return "", false
}

// place goes straight to the writer, so that a second call is not counted as a shopper's repeat.
func (s Shop) place(ctx context.Context, draft *models.Draft, sku string) (models.OrderID, error) {
	draft.Lines = models.Lines{{SKU: sku, Quantity: 1}}
	draft.SetDigest()
	phoneKey, _ := input.Phone(draft.Phone, draft.Country) // the samples' numbers are valid
	draft.SetKeys(phoneKey)
	decision, err := s.Orders.Save(ctx, draft)
	if err == nil && decision.Receipt.ID == 0 {
		return 0, ErrNoGoods
	}
	return decision.Receipt.ID, err
}

func (s Shop) ship(ctx context.Context, id models.OrderID) error {
	if err := s.Orders.Ship(ctx, id, models.Agent{Actor: actor}); !errors.Is(err, models.ErrShipped) {
		return err
	}
	return nil
}

// keepOnly decides the order's case for it, unless another call has done so.
func (s Shop) keepOnly(ctx context.Context, id models.OrderID) error {
	holds, err := s.Desk.Holds(ctx, id)
	if err != nil || holds[id].Case == 0 {
		return err
	}
	file, err := s.Desk.CaseFile(ctx, holds[id].Case, 0)
	if err != nil || file.Verdict != "" {
		return err
	}
	return s.Orders.Resolve(ctx, desk.Resolution{Shown: file.Sightings(), Keep: []models.OrderID{id}, By: actor})
}
