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

// SignedRequestID is a request ID and the shopper that it belongs to. In a form it is signed, with the
// time, which is what lets the shop trust an ID that Redis has lost. An API call has no time.
type SignedRequestID struct {
	Shopper   models.ShopperID
	RequestID string
	SignedAt  time.Time
}

// RequestIDFor returns the request ID for a new view of the cart's checkout form.
func (c *Checkout) RequestIDFor(cart models.Cart) SignedRequestID {
	if c.Scheme.CartID {
		return SignedRequestID{cart.Shopper, cart.ID, c.Clock.Now()}
	}
	return SignedRequestID{cart.Shopper, models.NewRequestID(), c.Clock.Now()}
}

// derivedID is the same wherever it is computed, so two tabs or two instances agree on it.
func derivedID(from, reason string) string {
	sum := models.HashFields(nil, from, reason)
	return base32.StdEncoding.EncodeToString(sum[:])[:26]
}

// Seal returns the value of the form's request_id field. The word "ticket" is part of the signature of
// every form that is open, so it must stay.
func (id SignedRequestID) Seal(signer *sign.Signer) string {
	return signer.Seal("ticket", id.RequestID, string(id.Shopper), strconv.FormatInt(id.SignedAt.Unix(), 36))
}

// OpenRequestID accepts only what Seal made.
func OpenRequestID(signer *sign.Signer, sealed string) (SignedRequestID, bool) {
	fields, ok := signer.Open("ticket", sealed, 3)
	if !ok {
		return SignedRequestID{}, false
	}
	signedAt, err := strconv.ParseInt(fields[2], 36, 64)
	return SignedRequestID{models.ShopperID(fields[1]), fields[0], time.Unix(signedAt, 0)}, err == nil
}

func (id SignedRequestID) fromForm() bool { return !id.SignedAt.IsZero() }

func (id SignedRequestID) expired(now time.Time) bool {
	return id.fromForm() && now.Sub(id.SignedAt) > FormLifetime
}

func (id SignedRequestID) idKey() string { return "id:" + string(id.Shopper) + ":" + id.RequestID }
func (id SignedRequestID) receiptKey() string {
	return "receipt:" + string(id.Shopper) + ":" + id.RequestID
}
