package handlers

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"oneorder/internal/batch"
	"oneorder/internal/cashier"
	"oneorder/internal/samplecases"
	"oneorder/internal/stripe"
	"oneorder/models"
	"oneorder/models/accounts"
	"oneorder/models/desk"
	"oneorder/models/payments"
	"oneorder/views"
)

var (
	errMalformed    = errors.New("the request cannot be read")
	errNoToken      = errors.New("no valid token")
	errCrossOrigin  = errors.New("posted from another site")
	errNotStaff     = errors.New("not staff")
	errTooLarge     = errors.New("the body is too large")
	errLongURL      = errors.New("the URL is too long")
	errTooManyLines = errors.New("the form has too many lines")
	errRateLimit    = errors.New("too many requests")
	errNoCards      = errors.New("the shop takes no cards")
	errAttempts     = errors.New("too many sign-in attempts")
)

// failure is how an error is answered. Its code is the API's, and "error."+code is its message.
type failure struct {
	status     int
	code       string
	retryAfter int // seconds
}

// failureOf is the one table from errors to statuses. What it does not list is the database
// failing, or a bug; either way the outcome is unknown, and trying again is safe.
func failureOf(err error) (f failure, expected bool) {
	if e, ok := errors.AsType[sectionError](err); ok {
		return e.failure, true
	}
	if _, ok := errors.AsType[stripe.RefusalError](err); ok { // the operator must learn why
		return failure{http.StatusBadGateway, "provider-refused", 0}, false
	} else if errors.Is(err, stripe.ErrNoAnswer) {
		return failure{http.StatusServiceUnavailable, "provider-down", 1}, false
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = errTooLarge
	}
	for _, row := range []struct {
		err error
		failure
	}{
		{errTooLarge, failure{http.StatusRequestEntityTooLarge, "too-large", 0}},
		{errLongURL, failure{http.StatusRequestURITooLong, "url-too-long", 0}},
		{errTooManyLines, failure{http.StatusUnprocessableEntity, "too-many-lines", 0}},
		{errMalformed, failure{http.StatusBadRequest, "malformed", 0}},
		{errNoToken, failure{http.StatusUnauthorized, "unauthorized", 0}},
		{accounts.ErrWrongPassword, failure{http.StatusUnauthorized, "wrong-password", 0}},
		{errCrossOrigin, failure{http.StatusForbidden, "cross-origin", 0}},
		{errNotStaff, failure{http.StatusForbidden, "not-staff", 0}},
		{models.ErrNotFound, failure{http.StatusNotFound, "not-found", 0}},
		{echo.ErrNotFound, failure{http.StatusNotFound, "not-found", 0}},
		{echo.ErrMethodNotAllowed, failure{http.StatusMethodNotAllowed, "wrong-method", 0}},
		{models.ErrShipped, failure{http.StatusConflict, "shipped", 0}},
		{models.ErrCancelled, failure{http.StatusConflict, "cancelled", 0}},
		{desk.ErrUnchecked, failure{http.StatusConflict, "unchecked", 0}},
		{desk.ErrHeld, failure{http.StatusConflict, "held", 0}},
		{models.ErrNotDue, failure{http.StatusConflict, "not-due", 0}},
		{models.ErrNotAllowed, failure{http.StatusConflict, "not-allowed", 0}},
		{models.ErrUnpaid, failure{http.StatusConflict, "unpaid", 0}},
		{errNoCards, failure{http.StatusConflict, "no-cards", 0}},
		{payments.ErrNotByCard, failure{http.StatusConflict, "on-delivery", 0}},
		{payments.ErrPaid, failure{http.StatusConflict, "already-paid", 0}},
		{payments.ErrConfirming, failure{http.StatusConflict, "confirming", 0}},
		{payments.ErrTimeIsUp, failure{http.StatusConflict, "time-is-up", 0}},
		{cashier.ErrOtherProvider, failure{http.StatusConflict, "other-provider", 0}},
		{cashier.ErrDisputed, failure{http.StatusConflict, "disputed", 0}},
		{stripe.ErrForged, failure{http.StatusBadRequest, "bad-signature", 0}},
		{models.ErrStale, failure{http.StatusConflict, "stale", 0}},
		{models.ErrSoldMeanwhile, failure{http.StatusConflict, "sold-meanwhile", 0}},
		{models.ErrCatalogueFull, failure{http.StatusConflict, "catalogue-full", 0}},
		{samplecases.ErrNoGoods, failure{http.StatusConflict, "no-goods", 0}},
		{desk.ErrKeepsNone, failure{http.StatusUnprocessableEntity, "keeps-none", 0}},
		{desk.ErrUnrelated, failure{http.StatusUnprocessableEntity, "unrelated", 0}},
		{desk.ErrCannotLink, failure{http.StatusUnprocessableEntity, "cannot-link", 0}},
		{context.Canceled, failure{http.StatusServiceUnavailable, "unavailable", 1}}, // the client has left
		{errRateLimit, failure{http.StatusTooManyRequests, "rate-limited", 1}},
		{errAttempts, failure{http.StatusTooManyRequests, "too-many-attempts", 30}},
		{batch.ErrFull, failure{http.StatusServiceUnavailable, "overloaded", 1}},
	} {
		if errors.Is(err, row.err) {
			return row.failure, true
		}
	}
	return failure{http.StatusServiceUnavailable, "unavailable", 1}, false
}

// explain logs an unexpected error, and says how to answer any.
func (s *server) explain(c echo.Context, err error) failure {
	f, expected := failureOf(err)
	if !expected {
		s.Log.Error("a request failed", "method", c.Request().Method, "route", c.Path(), "error", err)
	}
	return f
}

// fail is explain for an error that the reply is about. It also sets the headers that go with it.
func (s *server) fail(c echo.Context, err error) failure {
	f := s.explain(c, err)
	if f.retryAfter > 0 {
		c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(f.retryAfter))
	}
	return f
}

func (s *server) answerError(err error, c echo.Context) {
	if c.Response().Committed {
		return
	}
	f := s.fail(c, err)
	if isAPI(c.Request()) {
		_ = answerProblem(c, f.status, problem{Code: f.code})
		return
	}
	v, ok := c.Get(visitKey).(*visit)
	if !ok {
		v = s.newVisit(c)
	}
	if views.AtDesk(c.Request().URL.Path) {
		_ = v.drawDeskError(f)
		return
	}
	if v.htmx() && f.status < http.StatusInternalServerError {
		// The form stays where it is, with its typing.
		v.swap("#trouble")
		_ = v.render(f.status, views.Trouble(v.view, f.code))
		return
	}
	_ = v.render(f.status, views.Error(v.view, f.status, f.code, v.retry(f)))
}

// retry offers a request again if only the shop failed. It never puts a password or a large form into a page.
func (v *visit) retry(f failure) views.Retry {
	r := v.c.Request()
	switch {
	case f.status != http.StatusServiceUnavailable || strings.HasPrefix(r.URL.Path, "//"):
		return views.Retry{}
	case r.Method != http.MethodPost || v.form.Has("password"):
		return views.Retry{Path: r.URL.RequestURI()}
	case v.form != nil && r.ContentLength >= 0 && r.ContentLength <= maxURL:
		return views.Retry{Path: r.URL.RequestURI(), Form: v.form}
	}
	return views.Retry{}
}
