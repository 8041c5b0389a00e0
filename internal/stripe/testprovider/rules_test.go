package testprovider_test

import (
	"io"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	stripego "github.com/stripe/stripe-go/v85"

	"oneorder/internal/clock"
	"oneorder/internal/stripe"
	"oneorder/internal/stripe/testprovider"
	"oneorder/models/payments"
)

// Each test holds the provider to a rule of Stripe's API reference, through the real client.

type fixture struct {
	*testprovider.Provider
	*stripe.Client
	clock.Wall
	notices []testprovider.Notice
}

func open(t *testing.T, file string) *fixture {
	f := new(fixture)
	var err error
	f.Provider, err = testprovider.Open(testprovider.Options{
		File: file, Key: "sk_test_1", WebhookSecret: "whsec_1", Clock: &f.Wall, PagesAt: "/pay",
		Notify: func(n testprovider.Notice) { f.notices = append(f.notices, n) },
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, f.Close()) })
	f.Client = f.clientWith("sk_test_1")
	return f
}

func (f *fixture) clientWith(key string) *stripe.Client {
	return stripe.New(stripe.Options{Key: key, WebhookSecret: "whsec_1", BuiltIn: true, Transport: testprovider.InProcess{Handler: f.API()}})
}

func attempt(cents int64) payments.Attempt {
	page := payments.Page{Title: "An order", Locale: "en", ReturnURL: "http://localhost:8080/back"}
	return payments.Attempt{ID: "attempt", Page: page, Cents: cents, Currency: "usd"}
}

func (f *fixture) create(t *testing.T, key string) payments.Session {
	session, err := f.CreateSession(t.Context(), key, attempt(1000))
	require.NoError(t, err)
	return session
}

func (f *fixture) charge(t *testing.T) string {
	paid, err := f.Pay(f.create(t, "session").ID)
	require.NoError(t, err)
	return *paid.PaymentIntent
}

func TestAKeyReplaysItsFirstReplyForADayAndOnlyToTheSameParameters(t *testing.T) {
	f := open(t, "")
	first := f.create(t, "key")
	assert.Equal(t, "http://localhost:8080/pay/"+first.ID, first.URL)
	_, err := f.Pay(first.ID)
	require.NoError(t, err)
	assert.Equal(t, first, f.create(t, "key"), "the stored reply still says that it is open")

	_, err = f.CreateSession(t.Context(), "key", attempt(2000))
	assert.Equal(t, stripe.RefusalError{Code: "idempotency_error"}, err)
	f.Jump(testprovider.KeyLifetime + time.Second)
	assert.NotEqual(t, first.ID, f.create(t, "key").ID)
}

func TestARefusedCallSpendsNoKey(t *testing.T) {
	f := open(t, "")
	for cents, code := range map[int64]payments.Reason{49: "amount_too_small", 100_000_000: "amount_too_large"} {
		_, err := f.CreateSession(t.Context(), "key", attempt(cents))
		assert.Equal(t, stripe.RefusalError{Code: code}, err)
	}
	_, err := f.clientWith("sk_test_2").CreateSession(t.Context(), "key", attempt(1000))
	assert.ErrorContains(t, err, "status 401")
	f.create(t, "key")
}

func TestOnlyAnOpenSessionCanBePaidOrExpiredAndItLastsADay(t *testing.T) {
	f := open(t, "")
	paid, expired, left := f.create(t, "1").ID, f.create(t, "2").ID, f.create(t, "3").ID
	_, _ = f.Decline(paid) // the states are checked below
	_, _ = f.Pay(paid)
	_, _ = f.ExpireSession(t.Context(), expired)
	f.Jump(24 * time.Hour)
	for id, want := range map[string]payments.SessionState{paid: payments.Paid, expired: payments.Expired, left: payments.Expired} {
		_, _ = f.Pay(id)
		_, err := f.ExpireSession(t.Context(), id)
		assert.ErrorAs(t, err, new(stripe.RefusalError))
		session, err := f.Client.Session(t.Context(), id)
		require.NoError(t, err)
		assert.Equal(t, want, session.State)
	}
	assert.Len(t, f.notices, 4)
	_, err := f.Client.Session(t.Context(), "cs_unknown")
	assert.ErrorIs(t, err, stripe.ErrMissing)
}

func TestRefundsNeverExceedTheirChargeAndAFailedOneGivesNothingBack(t *testing.T) {
	f := open(t, "")
	charge := f.charge(t)
	_, err := f.RefundByHand(charge, 1001)
	require.Error(t, err)
	_, err = f.RefundByHand(charge, 300)
	require.NoError(t, err)
	rest, err := f.Refund(t.Context(), "1", charge)
	require.NoError(t, err)
	_, err = f.Refund(t.Context(), "2", charge)
	assert.ErrorIs(t, err, stripe.ErrAlreadyRefunded)

	_, err = f.FailRefund(rest.ProviderID)
	require.NoError(t, err)
	again, err := f.Refund(t.Context(), "3", charge)
	require.NoError(t, err)
	all, err := f.Refunds(t.Context(), charge)
	require.NoError(t, err)
	rest.State, rest.Reason = payments.RefundFailed, "expired_or_canceled_card"
	assert.Equal(t, []payments.Outcome{{ProviderID: all[0].ProviderID, Cents: 300, State: payments.RefundSucceeded}, rest, again}, all)
	assert.EqualValues(t, 700, again.Cents)
}

func TestStripesLibraryAcceptsTheNotices(t *testing.T) {
	f := open(t, "")
	charge := f.charge(t)
	_, err := f.Refund(t.Context(), "key", charge)
	require.NoError(t, err)
	require.Len(t, f.notices, 2)
	for i, want := range []stripe.Notice{{SessionID: f.notices[0].SessionID}, {ChargeID: charge}} {
		request, err := f.Request(t.Context(), "/", f.notices[i])
		require.NoError(t, err)
		body, _ := io.ReadAll(request.Body)
		_, err = stripego.ConstructEvent(body, request.Header.Get(stripe.SignatureHeader), "whsec_1")
		require.NoError(t, err)
		notice, err := f.ReadNotice(body, request.Header.Get(stripe.SignatureHeader))
		require.NoError(t, err)
		assert.Equal(t, want, notice)

		for _, forged := range []stripego.UnsignedPayload{{Secret: "whsec_2"}, {Secret: "whsec_1", Timestamp: time.Now().Add(-6 * time.Minute)}} {
			forged.Payload = body
			_, err = f.ReadNotice(body, stripego.GenerateTestSignedPayload(&forged).Header)
			assert.ErrorIs(t, err, stripe.ErrForged)
		}
	}
}

func TestTheBooksAndTheKeysOutlastTheProcess(t *testing.T) {
	file := filepath.Join(t.TempDir(), "books.db")
	first := open(t, file).create(t, "key")
	assert.Equal(t, first, open(t, file).create(t, "key"))
}

func TestAHungProviderGetsABoundedNumberOfCalls(t *testing.T) {
	arrived, release := make(chan struct{}), make(chan struct{})
	client := stripe.New(stripe.Options{Key: "sk_test_1", BuiltIn: true, Transport: testprovider.InProcess{
		Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { arrived <- struct{}{}; <-release }),
	}})
	defer close(release)
	for range stripe.MaxCalls {
		go func() { _, _ = client.Session(t.Context(), "cs_1") }()
		<-arrived
	}
	_, err := client.Session(t.Context(), "cs_1") // it would never return if it reached the provider
	assert.ErrorIs(t, err, stripe.ErrNoAnswer)
}
