package models

// Draft is an order that the shopper wants, with the checks that its scheme asks for.
type Draft struct {
	Shopper  ShopperID
	Customer Customer
	// RequestID goes under the unique index. Empty is stored as NULL, and stops nothing.
	RequestID string
	// PlainRequestID is stored with the order too, but under no constraint. PlainReceipt finds it.
	PlainRequestID string
	Digest         string
	Fingerprint    int64
	Lines          Lines // merged
	Delivery
	PhoneKey   string
	ByCard     bool
	ShownCents *int64  // the total that the shopper agreed to, if any
	RepeatOf   OrderID // the earlier order that the shopper knows of
	Expired    bool    // the form is too old to place a new order
	LookUp     bool    // look for an order under RequestID first; otherwise only the index can refuse a repeat
	Ask        bool    // ask before placing a look-alike
	Replaces   OrderID // an order of the same customer, to be cancelled if this one is placed

	// A form showed the prices in Lines, and its order takes FromCart out of the customer's cart.
	ByForm   bool
	FromCart Lines
	CartID   string // if set, only the cart that has this ID can be ordered
}

// Payment is that of the order when it is new.
func (d *Draft) Payment() Payment {
	if d.ByCard {
		return Unpaid
	}
	return OnDelivery
}

// Decision is the writer's answer to a draft.
type Decision struct {
	Outcome Outcome
	// Receipt is the new order, or the earlier one for Replayed, Edited, TooLate and Ask.
	Receipt Receipt
	// For Changed, SoldOut and Unpayable: the product that is gone or short, its stock, and today's total.
	SKU        string
	Stock      int
	TotalCents int64
}

// Repeat is the decision for a submission whose request ID has an order already.
func Repeat(earlier Receipt, digest string) Decision {
	if earlier.Digest == digest {
		return Decision{Outcome: Replayed, Receipt: earlier}
	}
	return Decision{Outcome: Edited, Receipt: earlier}
}
