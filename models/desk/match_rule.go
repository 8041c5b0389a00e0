package desk

import (
	"slices"
	"time"

	"oneorder/models/desk/matchindex"
	"oneorder/models/desk/similar"
)

// Window is how far apart two orders may be for the desk to suspect them.
const Window = 48 * time.Hour

// suspicion is the desk's one rule. It returns why two orders may be one purchase, or zero if they are not suspects.
func (e *entry) suspicion(other *entry) (reasons Reasons) {
	shared := slices.ContainsFunc(e.Products, func(p matchindex.Product) bool { return slices.Contains(other.Products, p) })
	if !shared || max(e.PlacedAt, other.PlacedAt) > min(e.PlacedAt, other.PlacedAt).Add(Window) {
		return 0
	}
	if e.sameCustomer(other) {
		reasons |= SameCustomer
	}
	if e.phone == other.phone {
		reasons |= SamePhone
	}
	name, address := similar.Compare(&e.profile, &other.profile)
	reasons |= [...]Reasons{similar.Similar: SimilarName, similar.Same: SameName}[name]
	reasons |= [...]Reasons{similar.Similar: SimilarAddress, similar.Same: SameAddress}[address]
	if !reasons.suffice() {
		return 0
	}
	return reasons
}

func (e *entry) sameCustomer(other *entry) bool {
	return e.shopper == other.shopper || e.account != "" && e.account == other.account
}
