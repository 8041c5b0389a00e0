package lab

// The verdicts of the payment grid, besides OK and Failed.
const (
	ChargedTwice  Verdict = "charged-twice"  // the provider keeps more than the order's price
	NotRefunded   Verdict = "not-refunded"   // it keeps money for a cancelled order
	RefundedTwice Verdict = "refunded-twice" // one refund is booked twice, or both charges of a standing order went back
	ShippedUnpaid Verdict = "shipped-unpaid" // it keeps less than the price of a shipped order
	BooksDiffer   Verdict = "books-differ"   // the right money has moved, and the shop's record of it is wrong
)

// PaymentFaults lists them.
func PaymentFaults() []Verdict {
	return []Verdict{ChargedTwice, NotRefunded, RefundedTwice, ShippedUnpaid, BooksDiffer}
}

// Tally is one party's record of an order's money. It counts only the refunds that have succeeded.
type Tally struct {
	Charges  int   `json:"charges"`
	Charged  int64 `json:"charged_cents"`
	Refunds  int   `json:"refunds"`
	Refunded int64 `json:"refunded_cents"`
}

// Books sets the provider's record of one card order beside the shop's.
type Books struct {
	Order    string `json:"order"` // its number
	Price    int64  `json:"price_cents"`
	Status   string `json:"status"`  // a models.Status
	Payment  string `json:"payment"` // a models.Payment
	Pages    int    `json:"pages"`   // the payment pages that the provider has made for it
	Provider Tally  `json:"provider"`
	Shop     Tally  `json:"shop"`
}

// Stands reports whether the order is placed or shipped.
func (b Books) Stands() bool { return b.Status == "placed" || b.Status == "shipped" }

// Verdict judges the books as final. Harm to someone's money comes before a wrong record.
func (b Books) Verdict() Verdict {
	kept := b.Provider.Charged - b.Provider.Refunded
	switch {
	case kept > b.Price:
		return ChargedTwice
	case !b.Stands() && kept > 0:
		return NotRefunded
	case b.Shop.Refunds > 1 && b.Shop.Refunded > b.Provider.Refunded, b.Stands() && b.Provider.Refunded > b.Price && kept < b.Price:
		return RefundedTwice
	case b.Status == "shipped" && kept < b.Price:
		return ShippedUnpaid
	case b.Shop != b.Provider, (b.Payment == "paid") != (kept > 0), b.Payment == "refunding":
		return BooksDiffer
	}
	return OK
}
