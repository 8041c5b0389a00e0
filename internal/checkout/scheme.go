package checkout

import (
	"context"
	"embed"
	"slices"
	"strings"
)

// Scheme is one way of guarding a checkout. It declares which layers it uses, and no other rescues it.
type Scheme struct {
	Name        string
	Button      bool // the submit button greys out
	RedisID     bool // showing the form stores its request ID in Redis
	UniqueIndex bool // the request ID is stored with the order, under the unique index
	LookUp      bool // the save looks for that ID before it inserts
	Support     bool // a look-alike gets a question, and the desk clears what is left
	// CartID makes the cart's ID the request ID, so every view of one cart's checkout has the same.
	// Otherwise each view has its own.
	CartID bool
	// Redirects answers an order with a redirect, and keeps the form out of the browser's cache.
	// Otherwise a reload resends the form, and Back brings it again with its old ID.
	Redirects bool
	HTMX      bool // htmx sends the form, so a failure leaves the page and its typing in place

	submit func(context.Context, *attempt) (Result, error)
}

// Schemes lists all eight, from no protection to the shop's own.
func Schemes() []*Scheme {
	return []*Scheme{none, button, unique, tokenLock, token, hashLock, hashSupport, Layered}
}

// SchemeNamed returns nil for an unknown name.
func SchemeNamed(name string) *Scheme {
	schemes := Schemes()
	if i := slices.IndexFunc(schemes, func(s *Scheme) bool { return s.Name == name }); i >= 0 {
		return schemes[i]
	}
	return nil
}

//go:embed none.go button.go unique.go token_lock.go token.go hash_lock.go hash_support.go layered.go
var sources embed.FS

// Source returns the name and the text of the file that holds the scheme.
func (s *Scheme) Source() (file, text string, err error) {
	file = strings.ReplaceAll(s.Name, "-", "_") + ".go"
	source, err := sources.ReadFile(file)
	return file, string(source), err
}

// textbook checks the fields before the scheme runs, as a web framework would.
func textbook(submit func(context.Context, *attempt) (Result, error)) func(context.Context, *attempt) (Result, error) {
	return func(ctx context.Context, a *attempt) (Result, error) {
		if refusal, ok := a.check(); !ok {
			return refusal, nil
		}
		return submit(ctx, a)
	}
}
