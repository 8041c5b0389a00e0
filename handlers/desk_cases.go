package handlers

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"oneorder/models"
	"oneorder/models/desk"
	"oneorder/views"
)

func caseID(c echo.Context) models.CaseID {
	id, _ := strconv.ParseInt(c.Param("id"), 10, 64)
	return models.CaseID(id)
}

func showCase(v *visit) error { return v.drawCase(http.StatusOK, views.CasePage{Ticked: v.ticked()}) }

func (v *visit) drawCase(status int, page views.CasePage) (err error) {
	if page.CaseFile, err = v.Desk.CaseFile(v.ctx, caseID(v.c), v.pageNumber()); err != nil {
		return err
	}
	if page.Catalogue, err = v.Store.Catalogue(); err != nil {
		return err
	}
	orders := make([]models.Order, len(page.Orders))
	for i, shown := range page.Orders {
		orders[i] = shown.Order
	}
	if page.Payments, err = v.paymentsOf(orders...); err != nil {
		return err
	}
	page.Number = desk.ClampPage(page.Total, v.pageNumber())
	if v.form == nil { // the agent has made no choice yet
		page.Ticked = page.Suggested()
	}
	if page.Verdict != "" {
		v.view.Restored = false // someone else has decided it, so there is no form
		if queue, _, err := v.Desk.Queue(v.ctx, 0); err != nil {
			return err
		} else if len(queue) > 0 {
			page.Next = queue[0].ID
		}
	}
	v.view.Here = v.c.Request().URL.RequestURI()
	return v.render(status, views.Case(v.view, page))
}

// resolveCase takes the forms of the case's page and of its confirmation. A decision that drops
// no order needs no confirmation.
func resolveCase(v *visit) error {
	resolution, err := v.readResolution()
	if err != nil {
		return err
	}
	if v.form.Has("change") {
		return v.drawCase(http.StatusOK, views.CasePage{Ticked: resolution.Keep})
	}
	if !v.form.Has("confirm") {
		if plan, err := v.Desk.Plan(v.ctx, resolution); err != nil {
			return v.refuseResolution(err)
		} else if len(plan.Copies) > 0 {
			return v.confirmResolution(resolution, plan)
		}
	}
	if err := v.Orders.Resolve(v.ctx, resolution); err != nil {
		return v.refuseResolution(err)
	}
	return v.redirect(views.CasePath(caseID(v.c)))
}

func (v *visit) readResolution() (desk.Resolution, error) {
	resolution := desk.Resolution{Keep: v.ticked(), By: v.agent()}
	if len(v.form["shown"]) > desk.MaxShown {
		return resolution, errMalformed
	}
	for _, field := range v.form["shown"] {
		number, event, _ := strings.Cut(field, ":")
		id, _ := models.ParseNumber(number)
		lastEvent, _ := strconv.ParseInt(event, 10, 64)
		resolution.Shown = append(resolution.Shown, desk.Sighting{Order: id, LastEvent: lastEvent})
		if v.form.Has("distinct") {
			resolution.Keep = append(resolution.Keep, id)
		}
	}
	return resolution, nil
}

func (v *visit) ticked() (ids []models.OrderID) {
	for _, number := range v.form["keep"] {
		id, _ := models.ParseNumber(number)
		ids = append(ids, id)
	}
	return ids
}

func (v *visit) confirmResolution(resolution desk.Resolution, plan desk.Plan) error {
	catalogue, err := v.Store.Catalogue()
	if err != nil {
		return err
	}
	// A payment that is booked after the plan was read adds to its order's history, which makes the decision stale.
	money, err := v.paymentsOf(plan.Orders()...)
	if err != nil {
		return err
	}
	v.view.Here = v.c.Request().URL.RequestURI()
	return v.render(http.StatusOK, views.ConfirmResolution(v.view, caseID(v.c), resolution, views.Plan{Plan: plan, Catalogue: catalogue, Payments: money}))
}

// refuseResolution shows the case as it is now, with the agent's ticks.
func (v *visit) refuseResolution(cause error) error {
	f, err := refusal(cause)
	if err != nil {
		return err
	}
	page := views.CasePage{Ticked: v.ticked(), Refusal: f.code}
	if stale, ok := errors.AsType[desk.StaleError](cause); ok {
		page.Change = stale.OrderEvent
	}
	if unrelated, ok := errors.AsType[desk.UnrelatedError](cause); ok {
		page.Unrelated = unrelated.Order
	}
	return v.drawCase(f.status, page)
}
