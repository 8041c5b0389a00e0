package labpages

import (
	"net/http"

	"oneorder/handlers"
	"oneorder/internal/lab"
	"oneorder/internal/lab/cardgrid"
	"oneorder/internal/lab/cashiers"
	"oneorder/views/labviews"
)

// showPaymentGrid is served wherever the lab is: its test money is out of every visitor's reach.
func (p pages) showPaymentGrid(v handlers.Visit) (err error) {
	var runs []*lab.Run
	if v.Echo.QueryParam("run") != "" {
		if runs, err = p.runner.Payments(v.Ctx, cashiers.All(), cardgrid.Scenarios()); err != nil {
			return explain(err)
		}
	}
	return v.Render(http.StatusOK, labviews.PaymentGrid(v.Page, runs))
}

func (p pages) showCashier(v handlers.Visit, cashier *cashiers.Cashier) (err error) {
	page := labviews.CashierPage{Cashier: cashier}
	if page.Runs, err = p.runner.Payments(v.Ctx, []*cashiers.Cashier{cashier}, cardgrid.Scenarios()); err != nil {
		return explain(err)
	}
	if page.Source, err = cashier.Source(); err != nil {
		return err
	}
	return v.Render(http.StatusOK, labviews.Cashier(v.Page, page))
}

// readCashier returns nil if the form asks for a shop that takes no cards.
func readCashier(v handlers.Visit) (*cashiers.Cashier, error) {
	name := v.Form.Get("cashier")
	cashier := cashiers.Named(name)
	if name != "" && cashier == nil {
		return nil, errMalformed
	} else if cashier != nil && !v.LocalDemo() {
		return nil, handlers.Failure(http.StatusForbidden, "cards-only-local", 0)
	}
	return cashier, nil
}
