package checkout

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/sign"
	"oneorder/models"
)

func FuzzTicketsAndCartsOpenOnlyAsTheyWereSealed(f *testing.F) {
	signer := sign.New("key")
	ticket := Ticket{"SHOPPER", "ID", time.Unix(1e9, 0)}
	cart := Cart{ID: "ID", Shopper: "SHOPPER", Lines: models.Lines{{SKU: "a.b|c:d", Quantity: 2}}}
	for _, seed := range []string{ticket.Seal(signer), cart.Seal(signer), ticket.Seal(sign.New("another")), "", "...", cart.Seal(signer) + "."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sealed string) {
		openedTicket, ok := OpenTicket(signer, sealed)
		if assert.Equal(t, sealed == ticket.Seal(signer), ok); ok {
			assert.Equal(t, ticket, openedTicket)
		}
		openedCart, ok := OpenCart(signer, sealed)
		if assert.Equal(t, sealed == cart.Seal(signer), ok); ok {
			assert.Equal(t, cart, openedCart)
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

func TestACartSettlesOnceAndOnlyForItsOwnID(t *testing.T) {
	mug := models.Lines{{SKU: "mug", Quantity: 1}}
	cart := Cart{ID: "ID", Lines: models.Lines{{SKU: "mug", Quantity: 4}}}
	assert.Equal(t, cart, cart.Settled("OTHER", mug, ""))

	ticket := Ticket{RequestID: "ID"}
	for left := 3; left > 0; left-- { // the order, a separate one for an edit of it, and so on
		settled := cart.Settled(ticket.RequestID, mug, "")
		assert.Equal(t, left, settled.Lines.Units())
		assert.Equal(t, settled, cart.Settled(ticket.RequestID, mug, ""), "two tabs agree")
		assert.Equal(t, settled, settled.Settled(ticket.RequestID, mug, ""))
		cart, ticket = settled, ticket.Separate("digest", time.Time{})
	}
}
