package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"oneorder/models"
	"oneorder/views"
)

// staff adapts a handler of the desk. Nobody else gets past it.
func (s *server) staff(handle func(*visit) error) echo.HandlerFunc {
	return s.page(func(v *visit) error {
		if !v.isStaff() {
			return v.askStaffToSignIn()
		}
		if err := v.preparePayments(); err != nil {
			return err
		}
		v.restoreTyping()
		return handle(v)
	})
}

func (v *visit) agent() models.Actor {
	if v.account.Staff {
		return models.Actor(v.account.Email)
	}
	return "tester" // at a private shop's open desk
}

// refusal returns how to answer an action that the store refused. Any other error is passed on.
func refusal(err error) (failure, error) {
	if f, _ := failureOf(err); f.status == http.StatusConflict || f.status == http.StatusUnprocessableEntity {
		return f, nil
	}
	return failure{}, err
}

func showDesk(v *visit) error {
	overview, err := v.overview()
	if err != nil {
		return err
	}
	queue, more, err := v.Desk.Queue(v.ctx, v.pageNumber())
	if err != nil {
		return err
	}
	var orders []models.Order
	for _, entry := range queue {
		orders = append(orders, entry.Orders...)
	}
	money, err := v.paymentsOf(orders...)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, views.Desk(v.view, overview, queue, money, v.pageNumber(), more))
}
