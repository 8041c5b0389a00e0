// Package onceecho fits the middleware of package once to Echo.
package onceecho

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"oneorder/once"
)

// Middleware guards Echo handlers, which get their transaction from once.Tx(c.Request()).
//
// If a handler returns an error, its writes are rolled back and anything that it has written is dropped.
// The error then goes on to Echo's error handler, as it does without the middleware. Use this in
// place of echo.WrapMiddleware, which hides the error, so that the client gets a 500 whatever it was.
func Middleware(m *once.Middleware) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) (err error) {
			request, response := c.Request(), c.Response()
			defer func() {
				c.SetRequest(request)
				c.SetResponse(response)
			}()
			m.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if once.Tx(r) == nil { // It passed through, as a GET does.
					err = next(c)
					return
				}
				c.SetRequest(r)
				c.SetResponse(echo.NewResponse(w, c.Echo()))
				err = errPanic // If next panics, this leaves the reply to Echo's Recover.
				if err = next(c); err != nil {
					once.Refuse(r)
				}
				w.WriteHeader(http.StatusOK) // This counts only if the handler wrote nothing.
			})).ServeHTTP(unlessFailed{response, &err}, request.WithContext(context.WithValue(request.Context(), contextKey{}, c)))
			return err
		}
	}
}

var errPanic = errors.New("the handler panicked")

type contextKey struct{}

// Context returns Echo's context for a request that has entered [Middleware], and nil for any other.
// With it, once.Options.Scope can read what an earlier middleware has set, such as the user.
func Context(r *http.Request) echo.Context {
	c, _ := r.Context().Value(contextKey{}).(echo.Context)
	return c
}

// unlessFailed leaves the response to Echo's error handler if the handler has returned an error.
type unlessFailed struct {
	*echo.Response
	err *error
}

func (w unlessFailed) WriteHeader(status int) {
	if *w.err == nil {
		w.Response.WriteHeader(status)
		return
	}
	w.Header().Del(echo.HeaderContentType) // These two describe the body that is dropped.
	w.Header().Del(echo.HeaderContentLength)
}

func (w unlessFailed) Write(body []byte) (int, error) {
	if *w.err != nil {
		return 0, *w.err
	}
	return w.Response.Write(body)
}
