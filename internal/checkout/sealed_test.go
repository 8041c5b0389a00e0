package checkout

import (
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/sign"
	"oneorder/models"
)

func FuzzRequestIDsAndCartsOpenOnlyAsTheyWereSealed(f *testing.F) {
	signer := sign.New("key")
	signedID := SignedRequestID{"SHOPPER", "ID", time.Unix(1e9, 0)}
	cart := models.Cart{ID: "ID", Shopper: "SHOPPER", Lines: models.Lines{{SKU: "a.b|c:d", Quantity: 2}}}
	cookie := signer.Seal("cart", "ID", "SHOPPER", "", "", cart.Lines.String())
	for _, seed := range []string{signedID.Seal(signer), cookie, signedID.Seal(sign.New("another")), "", "...", cookie + "."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sealed string) {
		openedID, ok := OpenRequestID(signer, sealed)
		assert.Equal(t, sealed == signedID.Seal(signer), ok)
		if ok {
			assert.Equal(t, signedID, openedID)
		}
		openedCart, ok := OpenCookieCart(signer, sealed)
		assert.Equal(t, sealed == cookie, ok)
		if ok {
			assert.Equal(t, cart, openedCart.Cart)
		}
	})
}

func FuzzReceipt(f *testing.F) {
	f.Add(formatReceipt(models.Receipt{ID: 7, Digest: "abc", PlacedAt: 1, Lines: models.Lines{{SKU: "a b", Quantity: 1, PriceCents: 5}}}))
	f.Add("1")
	f.Fuzz(func(t *testing.T, text string) {
		if receipt, ok := parseReceipt(text); ok {
			again, _ := parseReceipt(formatReceipt(receipt))
			assert.Equal(t, receipt, again)
			assert.NotZero(t, receipt.ID)
		}
	})
}

func FuzzAPressIsReadAsItWasWrittenOrGivesNoConsent(f *testing.F) {
	one, two := models.OrderID(1).Number(), models.OrderID(2).Number()
	for _, seed := range []string{"again=" + one, "replace=" + one + "+" + two, "separate=" + one + "+x", "again=", "keep=x&again=" + one, "go=/cart"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		form, _ := url.ParseQuery(body)
		press := ReadPress(form)
		switch {
		case form.Has("keep") || form.Has("go"):
			assert.False(t, press.Button.Orders())
		case press.Button == Place:
			assert.Zero(t, press)
		case press.Button.Orders():
			assert.Equal(t, form.Get(string(press.Button)), press.Value())
			assert.Equal(t, press.Button != Again, press.Corrects != 0)
		}
	})
}
