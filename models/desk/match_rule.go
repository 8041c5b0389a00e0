package desk

import (
	"slices"
	"time"

	"oneorder/models"
	"oneorder/models/desk/matchindex"
	"oneorder/models/desk/similar"
)

// Window is how far apart two orders may be for the desk to suspect them.
const Window = 48 * time.Hour

// suspicion returns why two orders may be one purchase, or zero if they are not suspects. It does not
// ask whether they stand, so it can also compare an order that was just cancelled.
func suspicion(a, b models.Order, sameCustomer bool) Reasons {
	entryOf := func(o *models.Order) *entry {
		e := newEntry(o)
		for _, line := range o.Lines {
			e.addProduct(line.SKU)
		}
		return e
	}
	return entryOf(&a).suspicion(entryOf(&b), sameCustomer)
}

// suspicion is the desk's one rule, for orders that have been normalised.
func (e *entry) suspicion(other *entry, sameCustomer bool) (reasons Reasons) {
	shared := slices.ContainsFunc(e.Products, func(p matchindex.Product) bool { return slices.Contains(other.Products, p) })
	if !shared || max(e.PlacedAt, other.PlacedAt) > min(e.PlacedAt, other.PlacedAt).Add(Window) {
		return 0
	}
	if sameCustomer {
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
