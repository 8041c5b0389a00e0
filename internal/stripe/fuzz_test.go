package stripe_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	stripego "github.com/stripe/stripe-go/v85"

	"oneorder/internal/stripe"
	"oneorder/internal/stripe/testprovider"
	"oneorder/models/payments"
)

const secret = "whsec_ofTheTests"

// answering returns a client whose every call gets this reply, with no network between.
func answering(status int, body string) *stripe.Client {
	return stripe.New(stripe.Options{
		Key: "sk_test_ofTheTests", WebhookSecret: secret, URL: "http://127.0.0.1",
		Transport: testprovider.InProcess{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = w.Write([]byte(body))
		})},
	})
}

func signature(body, secret string) string {
	return stripego.GenerateTestSignedPayload(&stripego.UnsignedPayload{Payload: []byte(body), Secret: secret}).Header
}

func FuzzANoticeIsReadOnlyUnderItsOwnSignature(f *testing.F) {
	known := map[string]stripe.Notice{
		`{"type":"checkout.session.completed","data":{"object":{"id":"cs_1","object":"checkout.session","payment_intent":"pi_1"}}}`: {SessionID: "cs_1"},
		`{"data":{"object":{"payment_intent":{"id":"pi_1"},"id":"cs_1","object":"checkout.session"}}}`:                              {SessionID: "cs_1"},
		`{"type":"refund.failed","data":{"object":{"id":"re_1","object":"refund","payment_intent":"pi_1"}}}`:                        {ChargeID: "pi_1"},
		`{"type":"charge.refunded","data":{"object":{"id":"ch_1","object":"charge","payment_intent":"pi_1"}}}`:                      {ChargeID: "pi_1"},
		`{"type":"charge.updated","data":{"object":{"id":"ch_1","object":"charge","payment_intent":"pi_1"}}}`:                       {},

		`{"data":[]}`: {}, "null": {}, "": {},
	}
	for body := range known {
		f.Add(body, "t=1,v1=00")
	}
	f.Add("{}", "t=,v1,=")
	client := answering(http.StatusOK, "")
	f.Fuzz(func(t *testing.T, body, header string) {
		for _, forged := range []string{header, signature(body, "whsec_another"), signature(body+" ", secret)} {
			notice, err := client.ReadNotice([]byte(body), forged)
			assert.ErrorIs(t, err, stripe.ErrForged)
			assert.Zero(t, notice)
		}
		notice, err := client.ReadNotice([]byte(body), signature(body, secret))
		require.NoError(t, err, "the provider would send a refused notice again for days")
		assert.True(t, notice.SessionID == "" || notice.ChargeID == "")
		if want, ok := known[body]; ok {
			assert.Equal(t, want, notice)
		}
	})
}

// A gateway may answer in the provider's stead, with any status and any body.
func FuzzAReplyIsUsableOrOneOfTheTwoFailures(f *testing.F) {
	for _, body := range []string{
		`{"id":"cs_1","status":"open","url":"https://pay.example.com/1"}`, `{"id":"cs_1","status":"open","url":"javascript:1"}`,
		`{"id":"cs_1","payment_status":"paid","payment_intent":"pi_1"}`, `{"id":"cs_1","payment_status":"paid","payment_intent":{}}`,
		`{"object":"list","data":[{"id":"re_1","status":"failed"}]}`, `{"object":"list","data":[null]}`, `{"object":"list","data":[{}]}`,
		`{"data":[null],"has_more":true}`, `{"error":{"code":"resource_missing"}}`, `{"error":null}`, `{"error":"no"}`, "{}", "null", "<html>", "",
	} {
		for _, status := range []uint16{http.StatusOK, http.StatusNotFound, http.StatusBadGateway} {
			f.Add(status-http.StatusOK, body)
		}
	}
	f.Fuzz(func(t *testing.T, aboveOK uint16, body string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second) // a list may always claim to have more
		defer cancel()
		client := answering(http.StatusOK+int(aboveOK%400), body)
		usable := func(err error) bool {
			_, refused := errors.AsType[stripe.RefusalError](err)
			assert.True(t, err == nil || refused != errors.Is(err, stripe.ErrNoAnswer), "%v", err)
			return err == nil
		}
		if session, err := client.Session(ctx, "cs_1"); usable(err) {
			assert.NotEmpty(t, session.ID)
			assert.Equal(t, session.State == payments.Paid, session.Charge.ID != "")
			assert.Equal(t, session.State == payments.Open, stripe.Origin(session.URL) != "")
		}
		if refund, err := client.Refund(ctx, "key", "pi_1"); usable(err) {
			assert.NotEmpty(t, refund.ProviderID)
		}
		_, err := client.Disputed(ctx, "pi_1")
		usable(err)
		if refunds, err := client.Refunds(ctx, "pi_1"); usable(err) {
			for _, refund := range refunds {
				assert.NotEmpty(t, refund.ProviderID)
			}
		}
	})
}
