package desk

import (
	"slices"

	"oneorder/internal/input"
	"oneorder/models"
)

// suspicion returns why two orders may be one purchase, or zero if they are not suspects. It does not
// ask whether they stand, so it can also compare an order that was just cancelled.
func suspicion(a, b models.Order, sameCustomer bool) Reasons {
	shared := slices.ContainsFunc(a.Lines, func(mine models.Line) bool {
		return slices.ContainsFunc(b.Lines, func(theirs models.Line) bool { return mine.SKU == theirs.SKU })
	})
	if !shared || max(a.PlacedAt, b.PlacedAt) > min(a.PlacedAt, b.PlacedAt).Add(Window) {
		return 0
	}
	var reasons Reasons
	if sameCustomer {
		reasons |= SameCustomer
	}
	if a.PhoneKey == b.PhoneKey {
		reasons |= SamePhone
	}
	if input.Fold(a.Name) == input.Fold(b.Name) {
		reasons |= SameName
	}
	if a.Country == b.Country && input.Fold(a.Address) == input.Fold(b.Address) {
		reasons |= SameAddress
	}
	if !reasons.suffice() {
		return 0
	}
	return reasons
}
