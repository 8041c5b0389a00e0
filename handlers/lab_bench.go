package handlers

import (
	"cmp"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"oneorder/internal/checkout"
	"oneorder/internal/input"
	"oneorder/internal/lab"
	"oneorder/views"
)

func showBenchChoice(v *visit) error { return v.render(http.StatusOK, views.BenchChoice(v.view)) }

// openBench also resets one: a new private shop replaces the one that the form names.
func openBench(v *visit) error {
	scheme := checkout.SchemeNamed(v.form.Get("scheme"))
	if scheme == nil {
		return errMalformed
	}
	v.Lab.CloseBench(v.form.Get("replace"))
	tester := cmp.Or(v.cookie(testerCookie), rand.Text())
	v.setCookie(testerCookie, tester)
	bench, err := v.Lab.OpenBench(v.ctx, tester, scheme)
	if err != nil {
		return err
	}
	path := "/lab/hand/" + bench.ID
	if demo := v.form.Get("demo"); demo != "" {
		bench.Set(lab.Slow, true)
		bench.Set(lab.LoseResponse, demo == string(lab.LoseResponse))
		path += "?demo=" + url.QueryEscape(demo)
	}
	return v.redirect(path)
}

// withBench adapts a handler that needs the private shop in the path.
func withBench(handle func(*visit, *lab.Bench) error) func(*visit) error {
	return func(v *visit) error {
		err := v.Lab.UseBench(v.c.Param("id"), func(b *lab.Bench) error { return handle(v, b) })
		if errors.Is(err, lab.ErrNoBench) && v.htmx() {
			return v.render(http.StatusOK, views.ClosedPanel(v.view)) // a redirect could overtake a reset's own
		}
		return err
	}
}

func showBench(v *visit, b *lab.Bench) error {
	panel, err := b.Panel(v.ctx)
	if err != nil {
		return err
	}
	page := views.BenchPage{Bench: b, Panel: panel}
	switch {
	case !v.htmx():
		if len(panel.Arrivals) == 0 {
			page.Demo = v.c.QueryParam("demo")
		}
		return v.render(http.StatusOK, views.Bench(v.view, page))
	case v.c.QueryParam("seen") == strconv.Itoa(panel.Version):
		return v.c.NoContent(http.StatusNoContent)
	}
	return v.render(http.StatusOK, views.BenchPanel(v.view, page))
}

func workBench(v *visit, b *lab.Bench) (err error) {
	switch form := v.form; {
	case form.Has("on"):
		b.Set(lab.Switch(form.Get("on")), true)
	case form.Has("off"):
		b.Set(lab.Switch(form.Get("off")), false)
	case form.Has("release"):
		b.Release()
	case form.Has("flush"):
		err = b.Flush()
	case form.Has("resend"):
		copies, ok := input.Whole(form.Get("resend"), 1, lab.MaxResend)
		if !ok {
			return errMalformed
		}
		b.Resend(copies)
	case form.Has("jump"):
		minutes, ok := input.Whole(form.Get("jump"), 1, 7*24*60)
		if !ok {
			return errMalformed
		}
		err = b.Jump(time.Duration(minutes) * time.Minute)
	}
	if err != nil {
		return err
	} else if v.htmx() {
		return showBench(v, b)
	}
	return v.redirect("/lab/hand/" + b.ID)
}

// serveBench passes a request on to a private shop, and plays the gateway when a switch loses it.
// Merely dropping the connection would not do: Chromium resends the POST by itself.
func (s *server) serveBench(c echo.Context) error {
	return s.Lab.UseBench(c.Param("id"), func(b *lab.Bench) error {
		var lost url.Values
		http.StripPrefix(b.Base(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			lost = b.Serve(w, r)
		})).ServeHTTP(c.Response(), c.Request())
		if lost == nil {
			return nil
		}
		v := s.newVisit(c)
		c.Response().Header().Set("Content-Security-Policy", contentPolicy(true))
		return v.render(http.StatusGatewayTimeout, views.Gateway(v.view, b.Base(), lost))
	})
}
