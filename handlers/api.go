package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"oneorder/models"
	"oneorder/models/accounts"
)

// bearer finds the customer from the Authorization header, and then calls the handler. A guest's token
// is the guest's ID with a signature, so checking it needs no database. An account's token is
// looked up in the database, so that it can expire or be withdrawn.
func (s *server) bearer(handle func(echo.Context, models.Customer) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
		token = strings.TrimSpace(token)
		if !strings.EqualFold(scheme, "Bearer") {
			return errNoToken
		}
		if fields, ok := s.signer.Open("token", token, 1); ok {
			return handle(c, models.Customer{ID: models.ShopperID(fields[0])})
		}
		account, err := s.Accounts.SignedIn(c.Request().Context(), token)
		if err != nil {
			return err
		} else if account.ID == "" {
			return errNoToken
		}
		return handle(c, models.Customer{ID: account.ID, Account: true})
	}
}

// apiToken returns a token for an account or, if no credentials are sent, for a new guest.
func (s *server) apiToken(c echo.Context) error {
	var credentials struct {
		Email    *string `json:"email"`
		Password *string `json:"password"`
	}
	if refused, err := readJSON(c, &credentials, true); refused || err != nil {
		return err
	}
	var reply struct {
		Token string `json:"token"`
	}
	switch {
	case credentials.Email == nil && credentials.Password == nil:
		reply.Token = s.signer.Seal("token", string(models.NewShopperID(s.Clock.Now())))
	case credentials.Email == nil || credentials.Password == nil:
		return accounts.ErrWrongPassword
	default:
		account, err := s.authenticate(c, *credentials.Email, *credentials.Password)
		if err != nil {
			return err
		}
		if reply.Token, err = s.Accounts.StartSignIn(c.Request().Context(), account); err != nil {
			return err
		}
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return answerJSON(c, http.StatusCreated, &reply)
}

func (s *server) apiProducts(c echo.Context) error {
	type product struct {
		SKU        string `json:"sku"`
		Name       string `json:"name"`
		PriceCents int64  `json:"price_cents"`
		Stock      int    `json:"stock"`
	}
	catalogue, err := s.Store.Catalogue()
	if err != nil {
		return err
	}
	var reply struct {
		Products []product `json:"products"`
	}
	locale := apiLocale(c)
	for _, p := range catalogue.Products {
		reply.Products = append(reply.Products, product{p.SKU, locale.ProductName(p), p.PriceCents, p.Stock})
	}
	return answerJSON(c, http.StatusOK, &reply)
}
