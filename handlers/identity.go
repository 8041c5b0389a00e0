package handlers

import (
	"oneorder/internal/checkout"
	"oneorder/models"
)

// identify finds out whose request this is. A new guest gets an ID with the first page. That writes
// nothing, and it lets two first presses of "Add to cart" agree on one cart.
func (v *visit) identify() (err error) {
	if fields, ok := v.signer.Open("guest", v.cookie(guestCookie), 1); ok {
		v.guest = models.ShopperID(fields[0])
	}
	if token := v.cookie(signInCookie); token != "" {
		if v.account, err = v.Accounts.SignedIn(v.ctx, token); err != nil {
			return err
		}
	}
	v.view.Email, v.view.Staff = v.account.Email, v.isStaff()

	if v.customer().ID == "" {
		v.guest = models.NewShopperID(v.Clock.Now())
		v.renewCookie()
		v.useCart(models.NewCart(v.guest))
	}
	if err := v.adoptGuest(); err != nil {
		return err
	}
	return v.importCookieCart()
}

// identifyWithCart is identify for a request that ends in a page, whose header counts the cart.
func (v *visit) identifyWithCart() error {
	if err := v.identify(); err != nil {
		return err
	}
	return v.readCart()
}

// readCart does nothing if the request has the cart already.
func (v *visit) readCart() error {
	if v.cart.ID != "" {
		return nil
	}
	cart, err := v.Store.Cart(v.ctx, v.customer().ID)
	if err == nil {
		v.useCart(cart)
	}
	return err
}

// isStaff decides who may use the desk. In a private shop of the lab, everyone may.
func (v *visit) isStaff() bool { return v.account.Staff || v.PrivateShop }

// customer is a guest also while staff are signed in, so that signing in at a shared desk moves nobody's orders.
func (v *visit) customer() models.Customer {
	if v.account.ID != "" && !v.account.Staff {
		return models.Customer{ID: v.account.ID, Account: true}
	}
	return models.Customer{ID: v.guest}
}

// renewCookie keeps a guest known for as long as they shop. Setting any cookie also makes Chromium
// forget the pages that it kept in memory, so Back shows none that is out of date.
func (v *visit) renewCookie() {
	if v.customer().Account {
		v.setCookie(signInCookie, v.cookie(signInCookie))
	} else {
		v.setCookie(guestCookie, v.signer.Seal("guest", string(v.guest)))
	}
}

// adoptGuest acts on the first request that carries both cookies, not on the sign-in itself. A sign-in
// whose reply is lost so leaves the guest as it was.
func (v *visit) adoptGuest() error {
	if v.guest == "" || !v.customer().Account {
		return nil
	}
	if err := v.Store.AdoptGuest(v.ctx, v.account.ID, v.guest); err != nil {
		return err
	}
	v.setCookie(guestCookie, "") // or the next person at this browser would add orders to the account
	return nil
}

func (v *visit) importCookieCart() error {
	old, ok := checkout.OpenCookieCart(v.signer, v.cookie(cartCookie))
	if !ok {
		return nil
	}
	if owns, err := v.Store.Owns(v.ctx, v.customer(), old.Shopper); err != nil || !owns {
		return err
	}
	cart, err := old.Unordered(v.ctx, v.Store, v.customer().ID)
	if err != nil {
		return err
	}
	if err := v.Store.ImportCart(v.ctx, v.customer().ID, old.ID, cart); err != nil {
		return err
	}
	v.setCookie(cartCookie, "")
	return nil
}

func (v *visit) useCart(cart models.Cart) { v.cart, v.view.CartUnits = cart, cart.Lines.Units() }

func (v *visit) changeCart(change func(*models.Cart)) error {
	cart, err := v.Store.ChangeCart(v.ctx, v.customer().ID, change)
	if err == nil {
		v.useCart(cart)
	}
	return err
}
