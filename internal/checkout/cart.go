package checkout

import (
	"context"
	"time"

	"oneorder/internal/sign"
	"oneorder/models"
)

// Cart lives in a signed cookie. Under Layered its ID is the request ID, which makes a reload or a
// second tab the same intent.
type Cart struct {
	ID      string
	Shopper models.ShopperID // whom it was made for; signing in does not change that
	// Offered is the ID of a separate order that the shopper has been offered from this cart.
	Offered string
	Lines   models.Lines
}

// NewCart returns an empty cart.
func NewCart(shopper models.ShopperID) Cart { return Cart{ID: NewRequestID(), Shopper: shopper} }

// Seal returns the cookie's value.
func (c Cart) Seal(signer *sign.Signer) string {
	return signer.Seal("cart", c.ID, string(c.Shopper), c.Offered, c.Lines.String())
}

// OpenCart accepts only what Seal made.
func OpenCart(signer *sign.Signer, sealed string) (Cart, bool) {
	fields, ok := signer.Open("cart", sealed, 4)
	if !ok {
		return Cart{}, false
	}
	lines, ok := models.ParseLines(fields[3])
	return Cart{fields[0], models.ShopperID(fields[1]), fields[2], lines}, ok
}

// Settled returns the cart once an order exists under requestID: the ordered goods have left it,
// and it has its next ID. A cart that has moved on to another ID is left alone.
func (c Cart) Settled(requestID string, ordered models.Lines) Cart {
	if cartOf(requestID) != c.ID {
		return c
	}
	return Cart{ID: nextID(c.ID), Shopper: c.Shopper, Lines: c.Lines.Without(ordered)}
}

// Offer notes a separate order, so that Settle finds it should its reply be lost.
func (c Cart) Offer(separate Ticket) Cart {
	if cartOf(separate.RequestID) == c.ID {
		c.Offered = separate.RequestID
	}
	return c
}

// Settle brings a cart up to date with the orders whose replies were lost. It returns the last of
// them, or zero.
func (c *Checkout) Settle(ctx context.Context, cart Cart) (Cart, models.OrderID, error) {
	var last models.OrderID
	for unspent := !c.Scheme.CartID; !unspent; {
		unspent = true
		for _, id := range []string{cart.Offered, cart.ID} {
			if id == "" {
				continue
			}
			receipt, err := c.Store.Receipt(ctx, cart.Shopper, id)
			if err != nil {
				return cart, 0, err
			} else if receipt.ID != 0 {
				cart, last, unspent = cart.Settled(id, receipt.Lines), receipt.ID, false
				break
			}
		}
	}
	return cart, last, nil
}

// TicketFor returns the ticket for a new view of the cart's checkout form.
func (c *Checkout) TicketFor(cart Cart, now time.Time) Ticket {
	if c.Scheme.CartID {
		return Ticket{cart.Shopper, cart.ID, now}
	}
	return Ticket{cart.Shopper, NewRequestID(), now}
}
