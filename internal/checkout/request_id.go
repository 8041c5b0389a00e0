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

// Seal returns the value of the form's request_id field.
func (t SignedRequestID) Seal(signer *sign.Signer) string {
	return signer.Seal("ticket", t.RequestID, string(t.Shopper), strconv.FormatInt(t.SignedAt.Unix(), 36))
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

func (t SignedRequestID) fromForm() bool { return !t.SignedAt.IsZero() }

func (t SignedRequestID) expired(now time.Time) bool {
	return t.fromForm() && now.Sub(t.SignedAt) > FormLifetime
}

func (t SignedRequestID) idKey() string { return "id:" + string(t.Shopper) + ":" + t.RequestID }
func (t SignedRequestID) receiptKey() string {
	return "receipt:" + string(t.Shopper) + ":" + t.RequestID
}
