package handlers

import (
	"net/http"
	"time"

	"oneorder/internal/checkout"
	"oneorder/models"
	"oneorder/views"
)

type cookie string

const (
	guestCookie    cookie = "guest"
	signInCookie   cookie = "signin"
	cartCookie     cookie = "cart"
	newsCookie     cookie = "news"
	languageCookie cookie = "lang"
	testerCookie   cookie = "tester"
)

func (name cookie) lifetime() time.Duration {
	switch name {
	case newsCookie:
		return time.Minute
	case signInCookie:
		return models.SignInLifetime
	}
	return 400 * 24 * time.Hour // the most that browsers allow
}

func (v *visit) cookie(name cookie) string {
	if c, err := v.c.Cookie(v.cookiePrefix + string(name)); err == nil {
		return c.Value
	}
	return ""
}

// setCookie deletes the cookie if the value is empty.
func (v *visit) setCookie(name cookie, value string) {
	c := &http.Cookie{
		Name: v.cookiePrefix + string(name), Value: value, Path: v.Base + "/", MaxAge: int(name.lifetime().Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: v.overHTTPS(v.c.Request()),
	}
	if value == "" {
		c.MaxAge = -1
	} else if v.Sandbox {
		c.MaxAge = min(c.MaxAge, 6*60*60) // so that a tester's browser does not fill up with them
	}
	v.c.SetCookie(c)
}

// identify reads the guest, the account and the cart. A cart that is not theirs does not count.
func (v *visit) identify() (err error) {
	if fields, ok := v.signer.Open("guest", v.cookie(guestCookie), 1); ok {
		v.guest = models.ShopperID(fields[0])
	}
	if token := v.cookie(signInCookie); token != "" {
		if v.account, err = v.Store.SignedIn(v.ctx, token); err != nil {
			return err
		}
	}
	v.view.Email, v.view.Staff = v.account.Email, v.account.Staff || v.Sandbox
	cart, ok := checkout.OpenCart(v.signer, v.cookie(cartCookie))
	if ok {
		if ok, err = v.Store.Owns(v.ctx, v.customer(), cart.Shopper); ok {
			v.cart, v.view.CartUnits = cart, cart.Lines.Units()
		}
	}
	return err
}

// customer is empty for a browser that has never filled a cart. Staff shop as guests, so that
// signing in at a shared desk moves nobody's orders.
func (v *visit) customer() models.Customer {
	if v.account.ID != "" && !v.account.Staff {
		return models.Customer{ID: v.account.ID, Account: true}
	}
	return models.Customer{ID: v.guest}
}

// ensureCart makes the guest and the cart on first need, and renews the guest's cookie.
func (v *visit) ensureCart() {
	if !v.customer().Account {
		if v.guest == "" {
			v.guest = models.NewShopperID(v.Clock.Now())
		}
		v.setCookie(guestCookie, v.signer.Seal("guest", string(v.guest)))
	}
	if v.cart.ID == "" {
		v.cart = checkout.NewCart(v.customer().ID)
	}
}

func (v *visit) saveCart(cart checkout.Cart) {
	v.cart, v.view.CartUnits = cart, cart.Lines.Units()
	v.setCookie(cartCookie, cart.Seal(v.signer))
}

// announce leaves news of an order for the page after a redirect, whose URL so stays the order's own.
func (v *visit) announce(news views.News) {
	v.setCookie(newsCookie, v.signer.Seal("news", string(news.Kind), news.Order.Number()))
}

// takeNews returns what announce left, once.
func (v *visit) takeNews() views.News {
	fields, ok := v.signer.Open("news", v.cookie(newsCookie), 2)
	if !ok {
		return views.News{}
	}
	v.setCookie(newsCookie, "")
	order, _ := models.ParseNumber(fields[1])
	return views.News{Kind: views.NewsKind(fields[0]), Order: order}
}
