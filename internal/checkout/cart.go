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
	// Offered is a separate order that the shopper has been offered from this cart, if any.
	Offered Ticket
	Lines   models.Lines
}

// NewCart returns an empty cart.
func NewCart(shopper models.ShopperID) Cart { return Cart{ID: NewRequestID(), Shopper: shopper} }

// Seal returns the cookie's value.
func (c Cart) Seal(signer *sign.Signer) string {
	return signer.Seal("cart", c.ID, string(c.Shopper), c.Offered.RequestID, string(c.Offered.Shopper), c.Lines.String())
}

// OpenCart accepts only what Seal made.
func OpenCart(signer *sign.Signer, sealed string) (Cart, bool) {
	fields, ok := signer.Open("cart", sealed, 5)
	if !ok {
		return Cart{}, false
	}
	lines, ok := models.ParseLines(fields[4])
	return Cart{fields[0], models.ShopperID(fields[1]), Ticket{RequestID: fields[2], Shopper: models.ShopperID(fields[3])}, lines}, ok
}

// Settled returns the cart once an order exists under requestID: the ordered goods have left it,
// and it has its next ID. That one is the customer's own, so an account goes on ordering as a guest
// no longer than it must. A cart that has moved on to another ID is left alone.
func (c Cart) Settled(requestID string, ordered models.Lines, customer models.ShopperID) Cart {
	if cartOf(requestID) != c.ID {
		return c
	}
	return Cart{ID: nextID(c.ID), Shopper: customer, Lines: c.Lines.Without(ordered)}
}

// Offer notes a separate order, so that Settle finds it should its reply be lost.
func (c Cart) Offer(separate Ticket) Cart {
	if cartOf(separate.RequestID) == c.ID {
		c.Offered = separate
	}
	return c
}

// Holding makes sure that the goods of a ticket's form are in its cart.
func (c Cart) Holding(t Ticket, lines models.Lines) Cart {
	if cartOf(t.RequestID) == c.ID {
		for _, line := range lines[:min(len(lines), models.MaxLines)] {
			if held := c.Lines.Of(line.SKU).Quantity; held > 0 || len(c.Lines) < models.MaxLines {
				c.Lines = c.Lines.With(line.SKU, min(max(held, line.Quantity), models.MaxQuantity))
			}
		}
	}
	return c
}

// Settle brings a cart up to date with the orders whose replies were lost. It returns the last of
// them, or zero.
func (c *Checkout) Settle(ctx context.Context, cart Cart, customer models.ShopperID) (_ Cart, last models.OrderID, err error) {
	if !c.Scheme.CartID {
		return cart, 0, nil
	}
	for {
		receipt, err := c.orderFrom(ctx, cart)
		if err != nil || receipt.ID == 0 {
			return cart, last, err
		}
		cart, last = cart.Settled(cart.ID, receipt.Lines, customer), receipt.ID
	}
}

// orderFrom returns the receipt of the order that has spent the cart, or an empty one.
func (c *Checkout) orderFrom(ctx context.Context, cart Cart) (models.Receipt, error) {
	if offered := cart.Offered; offered.RequestID != "" {
		if receipt, err := c.Store.Receipt(ctx, offered.Shopper, offered.RequestID); err != nil || receipt.ID != 0 {
			return receipt, err
		}
	}
	return c.Store.Receipt(ctx, cart.Shopper, cart.ID)
}

// TicketFor returns the ticket for a new view of the cart's checkout form.
func (c *Checkout) TicketFor(cart Cart, now time.Time) Ticket {
	if c.Scheme.CartID {
		return Ticket{cart.Shopper, cart.ID, now}
	}
	return Ticket{cart.Shopper, NewRequestID(), now}
}
