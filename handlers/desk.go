package handlers

import (
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"oneorder/models"
	"oneorder/models/desk"
	"oneorder/views"
)

// staff adapts a handler of the desk. Nobody else gets past it.
func (s *server) staff(handle func(*visit) error) echo.HandlerFunc {
	return s.page(func(v *visit) error {
		switch {
		case v.isStaff():
			return handle(v)
		case v.account.ID != "":
			return errNotStaff
		}
		return v.askStaffToSignIn()
	})
}

func (v *visit) agent() models.Actor {
	if v.account.Staff {
		return models.Actor(v.account.Email)
	}
	return "tester" // at a private shop's open desk
}

// refusal returns how to answer an action that the store refused. Any other error is passed on.
func refusal(err error) (failure, error) {
	if f, _ := failureOf(err); f.status == http.StatusConflict || f.status == http.StatusUnprocessableEntity {
		return f, nil
	}
	return failure{}, err
}

func showDesk(v *visit) error {
	overview, err := v.overview()
	if err != nil {
		return err
	}
	queue, more, err := v.Desk.Queue(v.ctx, v.pageNumber())
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, views.Desk(v.view, overview, queue, v.pageNumber(), more))
}

func caseID(c echo.Context) models.CaseID {
	id, _ := strconv.ParseInt(c.Param("id"), 10, 64)
	return models.CaseID(id)
}

func showCase(v *visit) error { return v.drawCase(failure{status: http.StatusOK}) }

func (v *visit) drawCase(f failure) error {
	file, err := v.Desk.CaseFile(v.ctx, caseID(v.c), v.pageNumber())
	if err != nil {
		return err
	}
	catalogue, err := v.Store.Catalogue()
	if err != nil {
		return err
	}
	page := views.CasePage{CaseFile: file, Catalogue: catalogue, Number: v.pageNumber(), Refusal: f.code}
	if file.Verdict != "" {
		if queue, _, err := v.Desk.Queue(v.ctx, 0); err != nil {
			return err
		} else if len(queue) > 0 {
			page.Next = queue[0].ID
		}
	}
	v.view.Here = v.c.Request().URL.RequestURI()
	return v.render(f.status, views.Case(v.view, page))
}

// orderIDs reads fields that each hold any number of order numbers. A malformed one is zero.
func orderIDs(fields []string) (ids []models.OrderID) {
	for number := range strings.FieldsFuncSeq(strings.Join(fields, " "), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;，；、", r) }) {
		id, _ := models.ParseNumber(number)
		ids = append(ids, id)
	}
	return ids
}

func resolveCase(v *visit) error {
	resolution := desk.Resolution{Case: caseID(v.c), KeepAll: v.form.Has("distinct"), By: v.agent()}
	resolution.Version, _ = strconv.Atoi(v.form.Get("version"))
	resolution.Keep, resolution.Shown = orderIDs(v.form["keep"]), orderIDs(v.form["shown"])
	err := v.Desk.Resolve(v.ctx, resolution)
	if err == nil {
		return v.redirect(views.CasePath(resolution.Case))
	}
	f, err := refusal(err)
	if err != nil {
		return err
	}
	return v.drawCase(f)
}
