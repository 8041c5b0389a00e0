package privateshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"

	"oneorder/internal/lab/throwaway"
	"oneorder/internal/shopper"
	"oneorder/models"
)

// placeExamples gives a private shop's desk four cases: a near miss, three copies, a pair ordered on
// purpose, and a copy of an order that has shipped. It returns the last order.
func placeExamples(ctx context.Context, shop *throwaway.Shop) (last models.OrderID, err error) {
	type example struct {
		sku             string
		details         shopper.Details
		onPurpose, ship bool
	}
	lamp := shopper.Details{Name: "Example One", Phone: "07700 900001", Country: "GB", Address: "4 Example Street"}
	lampAgain := shopper.Details{Name: "E. One", Phone: "+44 7700 900001", Country: "GB", Address: "4 Example St"}
	teapot := shopper.Details{Name: "示例顾客", Phone: "138 0013 8000", Country: "CN", Address: "示例路 88 号 501 室"}
	candle := shopper.Details{Name: "Example Three", Phone: "(415) 555-0132", Country: "US", Address: "9 Example Avenue"}
	clock := shopper.Details{Name: "Example Four", Phone: "07700 900004", Country: "GB", Address: "Example Cottage"}

	var app *shopper.App
	for _, e := range []example{
		{sku: "clock", details: clock, ship: true}, {sku: "lamp", details: lamp}, {sku: "lamp", details: lampAgain},
		{sku: "teapot", details: teapot}, {sku: "teapot", details: teapot}, {sku: "teapot", details: teapot},
		{sku: "candle", details: candle}, {sku: "candle", details: candle, onPurpose: true}, {sku: "clock", details: clock},
	} {
		order := shopper.Order{Lines: []shopper.Line{{SKU: e.sku, Quantity: 1}}, Details: e.details}
		if e.onPurpose {
			order.RepeatOf = last.Number()
		} else if app, err = shopper.NewApp(ctx, "http://shop", &http.Client{Transport: direct{shop}}); err != nil {
			return 0, err
		}
		reply, err := app.Place(ctx, "", order)
		if last, _ = models.ParseNumber(reply.Number); err != nil || last == 0 {
			return 0, errors.Join(fmt.Errorf("placing an example gave status %d", reply.Status), err)
		}
		if e.ship {
			if err := cmp.Or(shop.Desk.Check(ctx), shop.Orders.Ship(ctx, last, "tester")); err != nil {
				return 0, err
			}
		}
	}
	return last, shop.Desk.Check(ctx)
}

// direct is an HTTP transport that calls the handler itself, with no network.
type direct struct{ http.Handler }

func (d direct) RoundTrip(r *http.Request) (*http.Response, error) {
	reply := httptest.NewRecorder()
	d.ServeHTTP(reply, r)
	return reply.Result(), nil
}
