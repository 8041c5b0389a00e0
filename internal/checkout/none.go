package checkout

import "context"

// none is the control: every request that arrives is an order.
//
// Stops: nothing.
// Gets through: everything.
var none = &Scheme{Name: "none", Origin: Control, submit: textbook(justSave)}

func justSave(ctx context.Context, a *attempt) (Result, error) {
	return a.save(ctx)
}
