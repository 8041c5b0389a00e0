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

// cell is a run that has yet to be made, of either grid.
type cell struct {
	key  string // by which a recent run of it is found
	play func(context.Context) (*lab.Run, error)
}

// Run plays a scenario in a new shop, which it then deletes. A scheme that panics or hangs gives a
// Failed run. An error means that the lab itself could not make the run.
func (r *Runner) Run(ctx context.Context, scheme *checkout.Scheme, scenario lab.Scenario) (*lab.Run, error) {
	runs, err := r.Grid(ctx, []*checkout.Scheme{scheme}, []lab.Scenario{scenario})
	if err != nil {
		return nil, err
	}
	return runs[0], nil
}

// Grid plays each scenario under each scheme, and returns the runs scenario by scenario.
func (r *Runner) Grid(ctx context.Context, schemes []*checkout.Scheme, scenarios []lab.Scenario) ([]*lab.Run, error) {
	var cells []cell
	for _, scenario := range scenarios {
		for _, scheme := range schemes {
			play := func(ctx context.Context) (*lab.Run, error) { return r.play(ctx, scheme, scenario) }
			cells = append(cells, cell{cellKey(scheme, scenario), play})
		}
	}
	return r.playAll(ctx, cells)
}

// Payments plays each row of the payment grid under each cashier, and returns the runs row by row.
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

// play makes one run of the grid of orders. cardgrid.Play does the same for the payment grid.
func (r *Runner) play(ctx context.Context, scheme *checkout.Scheme, scenario lab.Scenario) (*lab.Run, error) {
	t, err := openTarget(ctx, r.factory, scheme, r.Patience)
	if err != nil {
		return nil, err
	}
	run, err := lab.Play(t.ended, scheme.Name, t, scenario)
	if cause := context.Cause(t.ended); err != nil && cause != nil {
		run.Error = cause.Error()
	}
	return run, errors.Join(ctx.Err(), t.close())
}
