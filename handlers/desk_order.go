package handlers

import (
	"context"
	"errors"
	"net/http"

	"oneorder/internal/input"
	"oneorder/internal/stripe"
	"oneorder/models"
	"oneorder/views"
)

// maxReason is the longest reason for a cancellation, in characters.
const maxReason = 200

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
	if file.DuplicateOf != 0 {
		_, last, err := v.successorsOf(file.Order)
		if err != nil {
			return err
		}
		file.KeptGone = !last.Standing()
	}
	if file.Money, err = v.paymentOf(file.Order); err != nil {
		return err
	}
	holds, err := v.Desk.Holds(v.ctx, file.ID)
	if err != nil {
		return err
	}
	v.view.Restored = v.view.Restored && file.Standing() // only a standing order has the form
	file.Hold, v.view.Here = holds[file.ID], views.DeskOrderPath(file.ID)
	return v.render(f.status, views.DeskOrder(v.view, file))
}

// confirmStep makes the handler of the page that asks before a step that cannot be undone.
func confirmStep(action models.Action) func(*visit) error {
	return func(v *visit) error {
		return v.drawStep(http.StatusOK, views.Step{Action: action, Reason: v.form.Get("reason")})
	}
}

func (v *visit) drawStep(status int, step views.Step) (err error) {
	if step.Order, err = v.Store.Order(v.ctx, orderID(v.c)); err != nil {
		return err
	}
	if step.Order.Allows(step.Action) != nil { // the order's own page shows why
		return v.redirect(views.DeskOrderPath(step.Order.ID))
	}
	if step.Catalogue, err = v.Store.Catalogue(); err != nil {
		return err
	}
	if step.Money, err = v.paymentOf(step.Order); err != nil {
		return err
	}
	v.view.Here = v.c.Request().URL.Path
	return v.render(status, views.ConfirmStep(v.view, step))
}

func cancelAtDesk(v *visit) error {
	step := views.Step{Action: models.ActionCancelled, Reason: input.Trim(v.form.Get("reason"))}
	step.Problems.Required("reason", step.Reason, maxReason)
	if step.Problems != nil {
		return v.drawStep(http.StatusUnprocessableEntity, step)
	}
	return v.afterOrderAction(v.Orders.Cancel(v.ctx, orderID(v.c), v.agent(), step.Reason), views.DeskOrderPath(orderID(v.c)))
}

func shipOrder(v *visit) error {
	next := views.DeskOrderPath(orderID(v.c))
	if v.form.Has("from_list") {
		next = v.shipListPath()
	}
	by := models.Agent{Actor: v.agent(), SignIn: v.signer.Signature("agent", v.cookie(signInCookie))}
	return v.afterOrderAction(v.Teller.Ship(v.ctx, orderID(v.c), by), next)
}

// closeReturn makes the handler for one way in which an order stops being due back.
func closeReturn(step func(context.Context, models.OrderID, models.Actor) error) func(*visit) error {
	return func(v *visit) error {
		return v.afterOrderAction(step(v.ctx, orderID(v.c), v.agent()), views.DeskOrderPath(orderID(v.c)))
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
	if _, refused := errors.AsType[stripe.RefusalError](err); refused || errors.Is(err, stripe.ErrNoAnswer) {
		return v.drawDeskOrder(v.fail(v.c, err)) // the provider failed, so it is known that nothing was done
	}
	f, err := refusal(err)
	if err != nil {
		return err
	}
	if err := v.preparePayments(); err != nil { // asking the provider may have brought a trouble to light
		return err
	}
	return v.drawDeskOrder(f)
}
