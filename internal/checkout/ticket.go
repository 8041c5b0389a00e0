package checkout

import (
	"encoding/base32"
	"strconv"
	"time"

	"oneorder/internal/sign"
	"oneorder/models"
)

// FormLifetime is how long a form may place a new order. It replays an old one for ever.
const FormLifetime = time.Hour

// Ticket is a request ID and the shopper that it belongs to. In a form it is signed, with the
// time, which is what lets the shop trust an ID that Redis has lost. An API call has no time.
type Ticket struct {
	Shopper   models.ShopperID
	RequestID string
	SignedAt  time.Time
}

// TicketFor returns the ticket for a new view of the cart's checkout form.
func (c *Checkout) TicketFor(cart models.Cart) Ticket {
	if c.Scheme.CartID {
		return Ticket{cart.Shopper, cart.ID, c.Clock.Now()}
	}
	return Ticket{cart.Shopper, models.NewRequestID(), c.Clock.Now()}
}

// derivedID is the same wherever it is computed, so two tabs or two instances agree on it.
func derivedID(from, reason string) string {
	sum := models.HashFields(nil, from, reason)
	return base32.StdEncoding.EncodeToString(sum[:])[:26]
}

// Seal returns the value of the form's request_id field.
func (t Ticket) Seal(signer *sign.Signer) string {
	return signer.Seal("ticket", t.RequestID, string(t.Shopper), strconv.FormatInt(t.SignedAt.Unix(), 36))
}

// OpenTicket accepts only what Seal made.
func OpenTicket(signer *sign.Signer, sealed string) (Ticket, bool) {
	fields, ok := signer.Open("ticket", sealed, 3)
	if !ok {
		return Ticket{}, false
	}
	signedAt, err := strconv.ParseInt(fields[2], 36, 64)
	return Ticket{models.ShopperID(fields[1]), fields[0], time.Unix(signedAt, 0)}, err == nil
}

func (t Ticket) fromForm() bool { return !t.SignedAt.IsZero() }

func (t Ticket) expired(now time.Time) bool {
	return t.fromForm() && now.Sub(t.SignedAt) > FormLifetime
}

func (t Ticket) idKey() string      { return "id:" + string(t.Shopper) + ":" + t.RequestID }
func (t Ticket) receiptKey() string { return "receipt:" + string(t.Shopper) + ":" + t.RequestID }
