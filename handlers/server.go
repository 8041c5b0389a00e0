// Package handlers is the shop's HTTP side, and the only place that knows of Echo. A handler reads
// the request, calls the checkout or the store, and draws a view. routes.go lists them all.
package handlers

import (
	"log/slog"
	"net"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"

	"oneorder/internal/cashier"
	"oneorder/internal/checkout"
	"oneorder/internal/clock"
	"oneorder/internal/orders"
	"oneorder/internal/sign"
	"oneorder/models"
	"oneorder/models/accounts"
	"oneorder/models/desk"
)

// Shop is what the handlers of one shop work with.
type Shop struct {
	Store    *models.Store
	Orders   orders.Orders
	Desk     *desk.Desk
	Accounts *accounts.Accounts
	Checkout *checkout.Checkout
	Cashier  *cashier.Cashier
	Teller   cashier.Teller // the Cashier, except in the lab
	Clock    clock.Clock
	Log      *slog.Logger
	// PublicURL is the shop's address for the payment provider. TestProvider is nil, or the built-in one's pages.
	PublicURL    string
	TestProvider http.Handler
	// LocalDemo says that the shop is set up as a demonstration for this machine alone.
	LocalDemo bool
	// Lab is nil if it is off. Unless PublicLab is set, it answers only a local demo's direct requests.
	Lab       Section
	PublicLab bool
	// Base is the path under which the shop is mounted. Requests arrive without it; links carry it.
	Base string
	// PrivateShop marks one of the lab's shops: the lab may frame it, and its desk is open.
	PrivateShop bool
	RateLimit   float64 // requests a second for each client; zero for no limit
	Proxies     []*net.IPNet
}

type server struct {
	Shop
	signer       *sign.Signer
	cookiePrefix string
	signIns      *signInLimiter
}

// New returns the whole shop as one handler.
func New(shop Shop) http.Handler {
	s := &server{Shop: shop, signer: sign.New(shop.Store.Settings.SigningKey + shop.Base), signIns: newSignInLimiter(shop.Clock)}
	// Browsers share cookies between the ports of a host, so each shop names its own.
	s.cookiePrefix = "oneorder_" + s.signer.Signature("cookies", "")[:6] + "_"

	e := echo.New()
	e.HTTPErrorHandler = s.answerError
	e.IPExtractor = s.clientAddress()
	e.Use(s.middleware()...)
	s.routes(e)

	compressed := gzhttp.GzipHandler(e)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isAPI(r) { // its replies are too short to gain
			e.ServeHTTP(w, r)
		} else {
			compressed.ServeHTTP(w, r)
		}
	})
}

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/") }
