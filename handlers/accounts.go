package handlers

import (
	"errors"
	"net/http"
	"regexp"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"oneorder/internal/input"
	"oneorder/models"
	"oneorder/views"
)

// localPath matches what is safe to redirect to: a path of this shop, never another host.
var localPath = regexp.MustCompile(`^(/[a-zA-Z0-9-]+)+$`)

func accountForm(v *visit, signUp bool) views.AccountForm {
	form := views.AccountForm{SignUp: signUp, Email: v.form.Get("email")}
	if next := v.c.QueryParam("next"); localPath.MatchString(next) {
		form.Next = next
	}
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

func (s *server) authenticate(c echo.Context, typedEmail, password string) (models.Account, error) {
	email, _ := input.Email(typedEmail)
	forgive, err := s.attempts.signIn(client(c), email)
	if err != nil {
		return models.Account{}, err
	}
	account, err := s.Store.Authenticate(c.Request().Context(), email, password)
	if !errors.Is(err, models.ErrWrongPassword) {
		forgive()
	}
	return account, err
}

func signUp(v *visit) error {
	form := accountForm(v, true)
	email, cause := input.Email(form.Email)
	form.Problems.Add("email", cause, input.MaxEmail)
	password := input.Trim(v.form.Get("password"))
	form.Problems.Optional("password", password, models.MaxPassword)
	if utf8.RuneCountInString(password) < models.MinPassword {
		form.Problems.Add("password", input.TooShort, models.MinPassword)
	}
	if form.Problems == nil {
		account, err := v.register(email, password)
		if !errors.Is(err, models.ErrEmailTaken) {
			return v.enter(form, account, err)
		}
		form.Problems.Add("email", input.Taken, 0)
	}
	return v.render(http.StatusUnprocessableEntity, views.Account(v.view, form))
}

// register lets a form that is sent twice succeed twice, by trying it as a sign-in, under those limits.
func (v *visit) register(email, password string) (models.Account, error) {
	if err := v.attempts.signUp(client(v.c)); err != nil {
		return models.Account{}, err
	}
	account, err := v.Store.SignUp(v.ctx, email, password)
	if errors.Is(err, models.ErrEmailTaken) {
		if account, err := v.authenticate(v.c, email, password); !errors.Is(err, models.ErrWrongPassword) {
			return account, err
		}
	}
	return account, err
}

// enter signs the browser in, or shows the form again with the error. The cart stays as it is: the
// link to the guest makes it the account's.
func (v *visit) enter(form views.AccountForm, account models.Account, err error) error {
	var token string
	if err == nil {
		token, err = v.Store.StartSignIn(v.ctx, account, v.guest)
	}
	if err != nil {
		f := v.fail(v.c, err)
		form.Error = f.code
		return v.render(f.status, views.Account(v.view, form))
	}
	v.setCookie(signInCookie, token)
	if !account.Staff {
		v.setCookie(guestCookie, "") // or the next person at this browser would add orders to the account
		if len(v.cart.Lines) == 0 {
			v.setCookie(cartCookie, "") // the next cart is the account's own
		}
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

func signOut(v *visit) error {
	if v.account.ID != "" {
		if err := v.Store.EndSignIn(v.ctx, v.cookie(signInCookie)); err != nil {
			return err
		}
		v.setCookie(cartCookie, "")
	}
	v.setCookie(signInCookie, "")
	return v.redirect("/")
}
