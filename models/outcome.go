package models

// Outcome is what became of a submission of an order. Only Placed stores an order. Every value is
// declared here, so that this file lists all that a page, a metric or a timeline may have to say.
type Outcome string

// What the writer decides, in the order in which it tries them.
const (
	Replayed  Outcome = "replayed"  // this order exists already
	Edited    Outcome = "edited"    // another order exists under this request ID
	TooLate   Outcome = "too-late"  // the order to replace has shipped or is cancelled
	Stale     Outcome = "stale"     // the form's cart has moved on to another ID
	Expired   Outcome = "expired"   // the form is too old to place a new order
	Ask       Outcome = "ask"       // it looks like a recent order
	Changed   Outcome = "changed"   // a price is another, or a product is gone
	Unpayable Outcome = "unpayable" // its total cannot be paid by card
	SoldOut   Outcome = "sold-out"
	Placed    Outcome = "placed"
)

// What a scheme decides. Only the textbook schemes refuse a repeat without saying which order it repeats.
const (
	Invalid Outcome = "invalid" // a field is refused
	Spent   Outcome = "spent"   // the request ID has been used, or is not known
	Busy    Outcome = "busy"    // someone else holds the lock
	Unknown Outcome = "unknown" // an error came, so the order may or may not exist
)

// What becomes of a form that never reaches a scheme.
const (
	Foreign        Outcome = "foreign"         // its request ID is forged, or is another person's
	Adjusted       Outcome = "adjusted"        // it was cut down to what is in stock
	FirstCancelled Outcome = "first-cancelled" // "one is enough" came after that one was cancelled
)
