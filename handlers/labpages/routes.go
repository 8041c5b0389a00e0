// Package labpages is the lab's HTTP side: the lesson, the grids, the timelines, the schemes and the private shops.
package labpages

import (
	"errors"
	"net/http"
	"time"

	"oneorder/handlers"
	"oneorder/internal/lab/inprocess"
	"oneorder/internal/lab/privateshop"
	"oneorder/internal/lab/throwaway"
)

type pages struct {
	runner *inprocess.Runner
	shops  *privateshop.Registry
	router handlers.Router
}

// New returns everything under /lab.
func New(runner *inprocess.Runner, shops *privateshop.Registry) handlers.Section {
	runner = runner.Reusing(time.Minute) // so that reloading costs a public lab no runs
	return func(r handlers.Router) {
		p := pages{runner, shops, r}
		r.Get("/lab", p.showHome)
		r.Get("/lab/lesson/:step", p.showStep)
		r.Get("/lab/lesson/interview", p.showInterview)
		r.Get("/lab/lesson/exercises", showExercises)
		r.Get("/lab/grid", p.showGrid)
		r.Get("/lab/payments", p.showPaymentGrid)
		r.Get("/lab/conclusion", p.showConclusion)
		r.Get("/lab/cells/:scheme/:scenario", p.showCell)
		r.Get("/lab/runs/:scheme/:scenario", p.showTimeline)
		r.Get("/lab/schemes/:scheme", p.showScheme)
		r.Get("/lab/hand", showSchemeChoice)
		r.Post("/lab/hand", p.openPrivateShop)
		r.Get("/lab/hand/:id", p.withPrivateShop(showPrivateShop))
		r.Post("/lab/hand/:id", p.withPrivateShop(workPanel))
		r.Any("/lab/shops/:id/*", p.servePrivateShop)
	}
}

var (
	errNotFound  = handlers.Failure(http.StatusNotFound, "not-found", 0)
	errMalformed = handlers.Failure(http.StatusBadRequest, "malformed", 0)
)

// explain gives the lab's own errors their status and message. It leaves any other to the shop.
func explain(err error) error {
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
