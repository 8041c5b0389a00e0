package handlers

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"oneorder/models"
	"oneorder/models/accounts"
)

type cookie string

const (
	guestCookie    cookie = "guest"
	signInCookie   cookie = "signin"
	cartCookie     cookie = "cart" // of format 3; it is only read
	seenCookie     cookie = "seen"
	newsCookie     cookie = "news"
	languageCookie cookie = "lang"
	zoneCookie     cookie = "zone"  // an agent's time zone
	savedCookie    cookie = "saved" // the product that an agent has just changed
	typedCookie    cookie = "typed" // the form that an agent sent without a sign-in
)

func (name cookie) lifetime() time.Duration {
	switch name {
	case newsCookie, savedCookie:
		return time.Minute
	case typedCookie:
		return time.Hour
	case seenCookie:
		return models.LookAlikeWindow
	case signInCookie:
		return accounts.SignInLifetime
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
		HttpOnly: true, SameSite: http.SameSiteLaxMode,
		// Any proxy is believed here, also one that is not trusted. A client that lies only withholds its own cookies.
		Secure: v.c.Request().Header.Get(echo.HeaderXForwardedProto) == "https",
	}
	if value == "" {
		c.MaxAge = -1
	} else if v.PrivateShop {
		c.MaxAge = min(c.MaxAge, 6*60*60) // so that a tester's browser does not fill up with them
	}
	v.c.SetCookie(c)
}
