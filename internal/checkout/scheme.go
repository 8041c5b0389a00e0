package checkout

import (
	"context"
	"embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Scheme is one way of guarding a checkout. It declares which layers it uses, and no other rescues it.
type Scheme struct {
	Name        string
	Origin      Origin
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

// Origin says where a scheme comes from. Its value is its message key under "origin.".
type Origin string

// The article lists five schemes, and recommends the last two together.
const (
	Control      Origin = "control"
	Article1     Origin = "article-1"
	Article2     Origin = "article-2"
	Article3     Origin = "article-3"
	Article4     Origin = "article-4"
	Article4And5 Origin = "article-4-5"
	Brief        Origin = "brief"
	Common       Origin = "common" // an answer that engineers often give
	ThisShop     Origin = "this-shop"
	Yours        Origin = "yours"
)

// BuiltIn lists the schemes that come with the shop, from no protection to its own.
func BuiltIn() []*Scheme {
	return []*Scheme{none, button, unique, tokenLock, token, hashLock, hashSupport, checkFirst, cachedResponse, uniqueReplay, Layered}
}

// Schemes is BuiltIn, and then the scheme in mine.go once that is filled in.
func Schemes() []*Scheme {
	if !mineIsWritten() {
		return BuiltIn()
	}
	return append(BuiltIn(), mine)
}

// yours names the scheme in mine.go, since its messages and its source are found by that name.
func yours(s Scheme) *Scheme {
	s.Name, s.Origin = "mine", Yours
	return &s
}

// mineIsWritten looks for the placeholder in the source, so that there is no switch to forget.
var mineIsWritten = sync.OnceValue(func() bool {
	source, _ := sources.ReadFile("mine.go") // it is embedded
	return !regexp.MustCompile(`(?m)^\s*panic\("write your scheme here"\)`).Match(source)
})

// SchemeNamed returns nil for an unknown name.
func SchemeNamed(name string) *Scheme {
	schemes := Schemes()
	if i := slices.IndexFunc(schemes, func(s *Scheme) bool { return s.Name == name }); i >= 0 {
		return schemes[i]
	}
	return nil
}

//go:embed none.go button.go unique.go token_lock.go token.go hash_lock.go hash_support.go
//go:embed check_first.go cached_response.go unique_replay.go layered.go mine.go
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
