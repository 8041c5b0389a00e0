// Package labpages is the lab's HTTP side: the lesson, the grids, the timelines, the schemes and the private shops.
package labpages

import (
	"time"

	"oneorder/handlers"
	"oneorder/internal/lab/inprocess"
	"oneorder/internal/lab/privateshop"
)

type pages struct {
	runner *inprocess.Runner
	shops  *privateshop.Registry
	router handlers.Router
}

type handler = func(handlers.Visit) error

// New returns everything under /lab.
func New(runner *inprocess.Runner, shops *privateshop.Registry) handlers.Section {
	runner = runner.Reusing(time.Minute) // so that reloading costs a public lab no runs
	return func(r handlers.Router) {
		p := pages{runner, shops, r}
		get := func(path string, handle handler) { r.Get(path, withFailures(handle)) }
		post := func(path string, handle handler) { r.Post(path, withFailures(handle)) }
		get("/lab", p.showHome)
		get("/lab/lesson/:step", p.showStep)
		get("/lab/lesson/interview", p.showInterview)
		get("/lab/lesson/exercises", showExercises)
		get("/lab/grid", p.showGrid)
		get("/lab/payments", p.showPaymentGrid)
		get("/lab/conclusion", p.showConclusion)
		get("/lab/cells/:scheme/:scenario", p.showCell)
		get("/lab/runs/:scheme/:scenario", p.showTimeline)
		get("/lab/schemes/:scheme", p.showScheme)
		get("/lab/hand", showSchemeChoice)
		post("/lab/hand", p.openPrivateShop)
		get("/lab/hand/:id", p.withPrivateShop(showPrivateShop))
		post("/lab/hand/:id", p.withPrivateShop(workPanel))
		r.Any("/lab/shops/:id/*", p.servePrivateShop)
	}
}
