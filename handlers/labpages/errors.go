package labpages

import (
	"errors"
	"net/http"

	"oneorder/handlers"
	"oneorder/internal/lab/inprocess"
	"oneorder/internal/lab/privateshop"
	"oneorder/internal/lab/throwaway"
)

var (
	errNotFound  = handlers.Failure(http.StatusNotFound, "not-found", 0)
	errMalformed = handlers.Failure(http.StatusBadRequest, "malformed", 0)
)

// withFailures lets a handler return the lab's errors as they are.
func withFailures(handle handler) handler {
	return func(v handlers.Visit) error { return asFailure(handle(v)) }
}

// asFailure gives the lab's own errors their status and message. It leaves any other to the shop.
func asFailure(err error) error {
	switch {
	case errors.Is(err, privateshop.ErrNotFound):
		return handlers.Failure(http.StatusNotFound, "no-private-shop", 0)
	case errors.Is(err, inprocess.ErrNoCell):
		return errNotFound
	case errors.Is(err, throwaway.ErrFull):
		return handlers.Failure(http.StatusServiceUnavailable, "lab-full", 30)
	case errors.Is(err, throwaway.ErrNoRedis):
		return handlers.Failure(http.StatusServiceUnavailable, "lab-no-redis", 5)
	}
	return err
}
