package handlers

import (
	"net/http"

	"oneorder/internal/input"
	"oneorder/models"
	"oneorder/models/payments"
	"oneorder/views"
)

// preparePayments gives the view what every page of the desk needs to know of payments.
func (v *visit) preparePayments() error {
	if provider := v.Cashier.Provider; provider != nil {
		v.view.Provider = provider.Account
	}
	troubles, err := v.Cashier.Payments.Troubles(v.ctx)
	v.view.Troubles = 0
	for _, count := range troubles {
		v.view.Troubles += count
	}
	return err
}

func showWorklist(v *visit) error {
	list, err := v.Cashier.Payments.Worklist(v.ctx, v.pageNumber())
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, views.Worklist(v.view, list, v.pageNumber(), v.Store.Now()))
}

func confirmSettling(v *visit) error {
	books, err := v.Cashier.Payments.Books(v.ctx, orderID(v.c))
	if err != nil {
		return err
	}
	money := views.Payment{Books: books, Now: v.Store.Now()}
	if !books.Settlement(money.Now).Possible() { // the order's own page shows why
		return v.redirect(views.DeskOrderPath(books.Order))
	}
	v.view.Here = v.c.Request().URL.Path
	return v.render(http.StatusOK, views.ConfirmSettling(v.view, money))
}

// seeToPayment makes the handler of an agent's step on an order's money. The form says what its page showed.
func seeToPayment(step func(by models.Actor) payments.Step) func(*visit) error {
	return func(v *visit) error {
		seen := payments.Sighting(v.form.Get("seen"))
		if seen == "" {
			return errMalformed
		}
		if done, err := v.Cashier.Payments.SeeTo(v.ctx, orderID(v.c), seen, step(v.agent())); err != nil {
			return err
		} else if !done {
			return v.drawDeskOrder(failure{http.StatusConflict, "money-changed", 0})
		}
		return v.redirect(views.DeskOrderPath(orderID(v.c)))
	}
}

func (v *visit) stray() (payments.StrayCharge, error) {
	session := param(v.c, "session")
	if !input.Readable(session) {
		return payments.StrayCharge{}, models.ErrNotFound
	}
	return v.Cashier.Payments.Stray(v.ctx, session)
}

func showStray(v *visit) error {
	stray, err := v.stray()
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, views.StrayCharge(v.view, stray))
}

// closeStray leads back to the charge's page, which names whoever closed it first.
func closeStray(v *visit) error {
	stray, err := v.stray()
	if err != nil {
		return err
	}
	if err := v.Cashier.Payments.CloseStray(v.ctx, stray.SessionID, v.agent()); err != nil {
		return err
	}
	return v.redirect(views.StrayPath(stray))
}
