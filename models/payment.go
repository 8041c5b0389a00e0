package models

import "time"

// Payment is where an order's money stands. Package payments keeps it in line with the order's charges
// and refunds, in the transaction that changes them.
type Payment string

// A card order starts as unpaid.
const (
	OnDelivery Payment = ""
	Unpaid     Payment = "unpaid"
	Paid       Payment = "paid"
	Refunding  Payment = "refunding"
	Refunded   Payment = "refunded"
)

// ByCard reports whether the order is to be paid by card.
func (p Payment) ByCard() bool { return p != OnDelivery }

// String is the API's word, and the key of the pages' messages.
func (p Payment) String() string {
	if p == OnDelivery {
		return "on-delivery"
	}
	return string(p)
}

// PayWithin is how long a card order keeps its stock while it is unpaid.
const PayWithin = 30 * time.Minute

// Stripe refuses a charge in US dollars that is outside these limits.
const (
	MinCardCents = 50
	MaxCardCents = 99_999_999
)
