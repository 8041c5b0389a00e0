package handlers

import (
	"net/http"

	"oneorder/internal/checkout"
	"oneorder/internal/input"
	"oneorder/models"
	"oneorder/models/desk"
	"oneorder/views"
)

func searchOrders(v *visit) (err error) {
	found := views.OrderSearch{Query: input.Trim(v.c.QueryParam("q")), List: desk.List(v.c.QueryParam("list"))}
	status := http.StatusOK
	found.Problems.Optional("q", found.Query, checkout.MaxName)
	switch {
	case found.Problems != nil:
		status = http.StatusUnprocessableEntity
	case found.Query != "":
		found.OrderPage, err = v.Desk.Search(v.ctx, found.Query, before(v.c))
	default:
		err = v.listOrders(&found)
	}
	if err != nil {
		return err
	}
	if found.Holds, err = v.Desk.Holds(v.ctx, models.IDsOf(found.Orders)...); err != nil {
		return err
	}
	if found.Payments, err = v.paymentsOf(found.Orders...); err != nil {
		return err
	}
	return v.render(status, views.DeskOrders(v.view, found))
}
