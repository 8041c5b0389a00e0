package handlers

import (
	"errors"
	"net/http"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"oneorder/internal/input"
	"oneorder/models"
	"oneorder/models/accounts"
	"oneorder/views"
)

func accountForm(v *visit, signUp bool) views.AccountForm {
	form := views.AccountForm{SignUp: signUp, Email: v.form.Get("email"), Next: returnPath(v.c.QueryParam("next"))}
	form.Stopped = v.c.QueryParam("stopped") != ""
	v.view.Here = v.c.Request().URL.RequestURI()
	return form
}

func showSignIn(v *visit) error {
	return v.render(http.StatusOK, views.Account(v.view, accountForm(v, false)))
}

func showSignUp(v *visit) error {
	return v.render(http.StatusOK, views.Account(v.view, accountForm(v, true)))
}

func signIn(v *visit) error {
	account, err := v.authenticate(v.c, v.form.Get("email"), v.form.Get("password"))
	return v.enter(accountForm(v, false), account, err)
}

// authenticate checks a password, within the limits on guessing.
func (s *server) authenticate(c echo.Context, typedEmail, password string) (account accounts.Account, err error) {
	ctx := c.Request().Context()
	email, _ := input.Email(typedEmail)
	finish, err := s.signIns.signIn(ctx, client(c), email)
	if err != nil {
		return account, err
	}
	defer func() { finish(errors.Is(err, accounts.ErrWrongPassword)) }()
	return s.Accounts.Authenticate(ctx, typedEmail, password)
}

func signUp(v *visit) error {
	form := accountForm(v, true)
	email, cause := input.Email(form.Email)
	form.Problems.Add("email", cause, input.MaxEmail)
	password := input.Trim(v.form.Get("password"))
	form.Problems.Optional("password", password, accounts.MaxPassword)
	if utf8.RuneCountInString(password) < accounts.MinPassword {
		form.Problems.Add("password", input.TooShort, accounts.MinPassword)
	}
	if form.Problems == nil {
		account, err := v.register(email, password)
		if !errors.Is(err, accounts.ErrEmailTaken) {
			return v.enter(form, account, err)
		}
		form.Problems.Add("email", input.Taken, 0)
	}
	return v.render(http.StatusUnprocessableEntity, views.Account(v.view, form))
}

// register lets a form that is sent twice succeed twice, by trying it as a sign-in, under those limits.
func (v *visit) register(email, password string) (accounts.Account, error) {
	if err := v.signIns.signUp(client(v.c)); err != nil {
		return accounts.Account{}, err
	}
	account, err := v.Accounts.SignUp(v.ctx, email, password)
	if errors.Is(err, accounts.ErrEmailTaken) {
		if account, err := v.authenticate(v.c, email, password); !errors.Is(err, accounts.ErrWrongPassword) {
			return account, err
		}
	}
	return account, err
}

// enter signs the browser in, or shows the form again with the error. The guest's cart and orders
// join the account with the next request: see adoptGuest.
func (v *visit) enter(form views.AccountForm, account accounts.Account, err error) error {
	var token string
	if err == nil {
		token, err = v.Accounts.StartSignIn(v.ctx, account)
	}
	if err != nil {
		f := v.fail(v.c, err)
		form.Error = f.code
		return v.render(f.status, views.Account(v.view, form))
	}
	v.setCookie(signInCookie, token)
	if form.Next == "" && !account.Staff && len(v.cart.Lines) == 0 {
		v.cart, _ = v.Store.Cart(v.ctx, account.ID) // it only chooses the next page
	}
	switch {
	case form.Next != "":
		return v.redirect(form.Next)
	case account.Staff:
		return v.redirect("/desk")
	case len(v.cart.Lines) > 0:
		return v.redirect("/cart")
	}
	return v.redirect("/orders")
}

// signOut leaves the cart with the account. The typing ends, for it may be an address that was not to be kept.
func signOut(v *visit) error {
	if v.account.ID != "" {
		if err := v.changeCart(func(cart *models.Cart) { cart.Typing = models.Typing{} }); err != nil {
			return err
		}
		if err := v.Accounts.EndSignIn(v.ctx, v.cookie(signInCookie)); err != nil {
			return err
		}
	}
	v.setCookie(signInCookie, "")
	return v.redirect("/")
}
