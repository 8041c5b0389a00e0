package inprocess

import (
	"oneorder/internal/lab"
	"oneorder/internal/shopper"
)

// checkoutForm is this shop's checkout as a lab.Form.
type checkoutForm struct{ shopper.Form }

func (f checkoutForm) Content() string { return f.Values.Encode() }

func (f checkoutForm) Corrected(address string) lab.Form {
	return checkoutForm{f.With("address", address)}
}

func (f checkoutForm) Greys() bool { return f.Form.Greys }
