package inprocess

import (
	"context"
	"errors"
	"fmt"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/cardgrid"
	"oneorder/internal/lab/cashiers"
)

// Payments is Grid for the payment grid.
func (r *Runner) Payments(ctx context.Context, columns []*cashiers.Cashier, scenarios []lab.Scenario) ([]*lab.Run, error) {
	var cells []cell
	for _, scenario := range scenarios {
		for _, cashier := range columns {
			play := func(ctx context.Context) (*lab.Run, error) { return cardgrid.Play(ctx, r.factory, cashier, scenario) }
			cells = append(cells, cell{cashier.Name + " " + scenario.Name, play})
		}
	}
	return r.playAll(ctx, cells)
}

// ErrNoCell means that neither grid has a cell of these names.
var ErrNoCell = errors.New("there is no such cell")

// Named plays one cell of either grid.
func (r *Runner) Named(ctx context.Context, column, row string) (*lab.Run, error) {
	if scenario, ok := lab.ScenarioNamed(row); ok && checkout.SchemeNamed(column) != nil {
		return r.Run(ctx, checkout.SchemeNamed(column), scenario)
	}
	scenario, ok := cardgrid.ScenarioNamed(row)
	if !ok || cashiers.Named(column) == nil {
		return nil, fmt.Errorf("%w: %s/%s", ErrNoCell, column, row)
	}
	runs, err := r.Payments(ctx, []*cashiers.Cashier{cashiers.Named(column)}, []lab.Scenario{scenario})
	if err != nil {
		return nil, err
	}
	return runs[0], nil
}
