package stripe

import (
	"encoding/json"
	"errors"

	stripego "github.com/stripe/stripe-go/v85"
)

// SignatureHeader carries a notice's signature.
const SignatureHeader = "Stripe-Signature"

// ErrForged refuses a notice that the provider did not sign in the last five minutes.
var ErrForged = errors.New("the notice has no valid signature")

// Notice is a webhook event. Notices come late, twice and in any order, so only the names in one are
// read: they say what to fetch. Both are empty for an event about anything else.
type Notice struct {
	SessionID string
	ChargeID  string // of a charge whose refunds have changed
}

// ReadNotice verifies a notice. The names are alike in all versions of the API, so any version will do.
func (c *Client) ReadNotice(body []byte, signature string) (Notice, error) {
	if stripego.ValidatePayload(body, signature, c.webhookSecret) != nil {
		return Notice{}, ErrForged
	}
	var event struct {
		Type string
		Data struct {
			Object struct {
				ID, Object    string
				PaymentIntent string `json:"payment_intent"`
			}
		}
	}
	_ = json.Unmarshal(body, &event) // other events have other shapes
	switch object := event.Data.Object; {
	case object.Object == "checkout.session":
		return Notice{SessionID: object.ID}, nil
	case object.Object == "refund", event.Type == string(stripego.EventTypeChargeRefunded):
		return Notice{ChargeID: object.PaymentIntent}, nil
	}
	return Notice{}, nil
}
