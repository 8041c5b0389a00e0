package handlers

import (
	"net/url"

	"oneorder/models"
	"oneorder/models/desk"
	"oneorder/views"
)

// listOrders fills in a page of one of the desk's lists.
func (v *visit) listOrders(found *views.OrderSearch) (err error) {
	if found.List != desk.ToShip {
		found.OrderPage, err = v.Desk.ListOrders(v.ctx, found.List, before(v.c))
		return err
	}
	// Anyone can write a URL, so the order's history must bear it out.
	if id, ok := models.ParseNumber(v.c.QueryParam("shipped")); ok {
		if shipped, err := v.Desk.JustShipped(v.ctx, id, v.agent()); err != nil {
			return err
		} else if shipped {
			found.Shipped = id
		}
	}
	found.After, _ = models.ParseNumber(v.c.QueryParam("after"))
	found.OrderPage, err = v.Desk.ListOrders(v.ctx, desk.ToShip, found.After)
	if err == nil && len(found.Orders) == 0 && found.After != 0 { // the last page is done, but earlier ones may not be
		found.After = 0
		found.OrderPage, err = v.Desk.ListOrders(v.ctx, desk.ToShip, 0)
	}
	return err
}

// shipListPath is the page of "To ship" on which the button was pressed.
func (v *visit) shipListPath() string {
	query := url.Values{"list": {string(desk.ToShip)}, "shipped": {orderID(v.c).Number()}}
	if after, ok := models.ParseNumber(v.form.Get("after")); ok {
		query.Set("after", after.Number())
	}
	return "/desk/orders?" + query.Encode()
}
