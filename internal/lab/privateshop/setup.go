package privateshop

import (
	"cmp"
	"strings"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/internal/lab/cashiers"
)

// Setup is how a private shop begins.
type Setup struct {
	Scheme   *checkout.Scheme
	Cashier  *cashiers.Cashier // nil takes no cards; only a local demo's direct request may choose one
	Recipe   Recipe            // empty if the tester follows none
	Expected *lab.Run          // the recipe's cell in the grid; nil if that could not be run

	Tester   string
	Replaces string // the ID of the shop that this one resets
	View     string // names the page whose button was pressed, so that a double click opens one shop
}

// Recipes lists those that such a shop can follow.
func (s Setup) Recipes() []Recipe {
	if s.Cashier != nil {
		return CardRecipes()
	}
	return Recipes(s.Scheme)
}

// Column names the shop's column in its grid.
func (s Setup) Column() string { return cmp.Or(s.CashierName(), s.Scheme.Name) }

// CashierName is empty for a shop that takes no cards.
func (s Setup) CashierName() string {
	if s.Cashier == nil {
		return ""
	}
	return s.Cashier.Name
}

// press is the same for both clicks of a double click.
func (s Setup) press() string {
	return strings.Join([]string{s.View, s.Scheme.Name, s.Recipe.Name, s.CashierName()}, " ")
}
