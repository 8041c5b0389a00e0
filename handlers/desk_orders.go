package handlers

import (
	"context"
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
	switch found.Problems.Optional("q", found.Query, checkout.MaxName); {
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
	if found.Holds, err = v.Desk.Holds(v.ctx, found.Orders...); err != nil {
		return err
	}
	return v.render(status, views.DeskOrders(v.view, found))
}

func showDeskOrder(v *visit) error { return v.drawDeskOrder(failure{status: http.StatusOK}) }

func (v *visit) drawDeskOrder(f failure) (err error) {
	file := views.OrderFile{Error: f.code, Other: v.form.Get("other")}
	if file.Order, err = v.Store.Order(v.ctx, orderID(v.c)); err != nil {
		return err
	}
	if file.History, err = v.Desk.History(v.ctx, file.Order); err != nil {
		return err
	}
	if file.Catalogue, err = v.Store.Catalogue(); err != nil {
		return err
	}
	holds, err := v.Desk.Holds(v.ctx, file.Order)
	if err != nil {
		return err
	}
	file.Hold, v.view.Here = holds[file.ID], views.DeskOrderPath(file.ID)
	return v.render(f.status, views.DeskOrder(v.view, file))
}

func confirmDeskCancelling(v *visit) error {
	order, err := v.Store.Order(v.ctx, orderID(v.c))
	if err != nil {
		return err
	}
	return v.drawCancelling(order, views.DeskOrderPath(order.ID), views.DeskCancelling)
}

// advanceOrder makes the handler for one step in an order's life.
func advanceOrder(step func(context.Context, models.OrderID, models.Actor) error) func(*visit) error {
	return func(v *visit) error {
		next := views.DeskOrderPath(orderID(v.c))
		if v.form.Has("from_list") {
			next = v.shipListPath()
		}
		return v.afterOrderAction(step(v.ctx, orderID(v.c), v.agent()), next)
	}
}

func linkOrders(v *visit) error {
	other, _ := models.ParseNumber(v.form.Get("other"))
	id, err := v.Desk.Link(v.ctx, orderID(v.c), other, v.agent())
	return v.afterOrderAction(err, views.CasePath(id))
}

// afterOrderAction answers a refusal with the order as it is now, whose history says who acted.
func (v *visit) afterOrderAction(err error, next string) error {
	if err == nil {
		return v.redirect(next)
	}
	f, err := refusal(err)
	if err != nil {
		return err
	}
	return v.drawDeskOrder(f)
}
