package checkout

import (
	"context"

	"oneorder/internal/sign"
	"oneorder/models"
)

// CookieCart is a cart of format 3, which lived in a signed cookie.
type CookieCart struct {
	models.Cart
	offered SignedRequestID // of a separate order that the shopper was offered from it
}

// OpenCookieCart accepts only what this shop signed.
func OpenCookieCart(signer *sign.Signer, sealed string) (CookieCart, bool) {
	fields, ok := signer.Open("cart", sealed, 5)
	if !ok {
		return CookieCart{}, false
	}
	lines, ok := models.ParseLines(fields[4])
	return CookieCart{
		ID: fields[0], Shopper: models.ShopperID(fields[1]), Lines: lines,
		offered: SignedRequestID{RequestID: fields[2], Shopper: models.ShopperID(fields[3])},
	}, ok
}

// Unordered returns the cart without the goods of orders whose replies never reached the cookie. After
// each order such a cart had an ID that was derived from its last one.
func (c CookieCart) Unordered(ctx context.Context, store Store, customer models.ShopperID) (models.Cart, error) {
	for cart, offered := c.Cart, c.offered; ; offered = (SignedRequestID{}) {
		order, err := store.Receipt(ctx, offered.Shopper, offered.RequestID)
		if err == nil && order.ID == 0 {
			order, err = store.Receipt(ctx, cart.Shopper, cart.ID)
		}
		if err != nil || order.ID == 0 {
			return cart, err
		}
		cart = models.Cart{ID: derivedID(cart.ID, "next"), Shopper: customer, Lines: cart.Lines.Without(order.Lines), LastOrder: order.ID}
	}
}
