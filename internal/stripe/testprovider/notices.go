package testprovider

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	stripego "github.com/stripe/stripe-go/v85"

	"oneorder/internal/stripe"
)

// The kinds of notice that the provider sends. Stripe sends others too.
const (
	SessionCompleted = stripego.EventTypeCheckoutSessionCompleted
	SessionExpired   = stripego.EventTypeCheckoutSessionExpired
	PaymentFailed    = stripego.EventTypePaymentIntentPaymentFailed
	RefundCreated    = stripego.EventTypeRefundCreated
	RefundFailed     = stripego.EventTypeRefundFailed
)

// Notice is a webhook event. Its body shows the object as it was then, however late it is sent.
type Notice struct {
	Type      stripego.EventType
	SessionID string // that it is about, also for a refund
	Body      []byte
}

func (t *transaction) notify[T any](kind stripego.EventType, sessionID string, object T) {
	type data struct {
		Object T `json:"object"`
	}
	body, _ := json.Marshal(struct { // strings and numbers cannot fail
		ID         string             `json:"id"`
		Object     string             `json:"object"`
		APIVersion string             `json:"api_version"`
		Type       stripego.EventType `json:"type"`
		Created    int64              `json:"created"`
		Data       data               `json:"data"`
	}{newID("evt"), "event", stripego.APIVersion, kind, t.now, data{object}})
	t.notices = append(t.notices, Notice{kind, sessionID, body})
}

// Request returns one delivery of a notice to a shop's webhook. As at Stripe, each is signed anew, by the real clock.
func (p *Provider) Request(ctx context.Context, webhookURL string, n Notice) (*http.Request, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, webhookURL, bytes.NewReader(n.Body))
	if err != nil {
		return nil, err
	}
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set(stripe.SignatureHeader, stripego.GenerateTestSignedPayload(&stripego.UnsignedPayload{Payload: n.Body, Secret: p.opts.WebhookSecret}).Header)
	return r, nil
}
