package handlers

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"oneorder/internal/input"
	"oneorder/views"
)

// problem is an error in the form of RFC 9457.
type problem struct {
	Title      string         `json:"title"`
	Status     int            `json:"status"`
	Code       string         `json:"code"`
	Detail     string         `json:"detail"`
	Fields     []fieldProblem `json:"fields,omitempty"`
	Order      string         `json:"order,omitempty"`
	SKU        string         `json:"sku,omitempty"`
	Stock      *int           `json:"stock,omitempty"`
	TotalCents *int64         `json:"total_cents,omitempty"`
}

type fieldProblem struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

func apiLocale(c echo.Context) *views.Locale {
	return views.LocaleFor(c.Request().Header.Get("Accept-Language"))
}

// readJSON reads the body as JSON, whatever its Content-Type says. An optional body may be empty.
// If refused is true, the handler must only return err: the client has been answered, or err will answer it.
func readJSON[T any](c echo.Context, into *T, optional bool) (refused bool, err error) {
	buffer := templ.GetBuffer()
	defer templ.ReleaseBuffer(buffer)
	if _, err := buffer.ReadFrom(c.Request().Body); err != nil {
		return true, errors.Join(errMalformed, err)
	}
	body := bytes.TrimSpace(bytes.TrimPrefix(buffer.Bytes(), []byte("\uFEFF"))) // Some Windows tools begin with a byte order mark.
	if optional && len(body) == 0 {
		return false, nil
	}
	if err := json.Unmarshal(body, into, json.RejectUnknownMembers(true)); err != nil {
		return true, answerBadJSON(c, body, err)
	}
	return false, nil
}

// answerBadJSON says what is wrong with a body, and names the field if it can.
func answerBadJSON(c echo.Context, body []byte, err error) error {
	t := apiLocale(c).T
	detail := t("api.not-an-object")
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		field := fieldProblem{fieldName(wrong.JSONPointer), t("api.unknown-field")}
		if !errors.Is(err, json.ErrUnknownName) {
			field.Message = t("api.wants-" + wrong.GoType.Kind().String())
		}
		return answerFields(c, field)
	} else if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		switch field := fieldName(broken.JSONPointer); {
		case field != "" && jsontext.Value(body).IsValid(jsontext.AllowInvalidUTF8(true)): // The only fault is text that is not Unicode.
			return answerInvalid(c, input.Problem{Field: field, Cause: input.Unreadable})
		case errors.Is(err, jsontext.ErrDuplicateName):
			detail = t("api.field-twice", field)
		default:
			detail = t("api.not-json", broken.ByteOffset)
		}
	}
	return answerProblem(c, http.StatusBadRequest, problem{Code: "malformed", Detail: detail})
}

// fieldName turns "/lines/0/sku" into "lines[0].sku".
func fieldName(pointer jsontext.Pointer) (name string) {
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			name += "[" + token + "]"
		} else {
			name += "." + token
		}
	}
	return strings.TrimPrefix(name, ".")
}

func answerInvalid(c echo.Context, problems ...input.Problem) error {
	fields := make([]fieldProblem, len(problems))
	for i, p := range problems {
		fields[i] = fieldProblem{p.Field, apiLocale(c).Problem(p, "")}
		if p.Field == "country" { // The form's message says to choose from a list, which the API does not have.
			fields[i].Message = apiLocale(c).T("api.wants-country")
		}
	}
	return answerFields(c, fields...)
}

func answerFields(c echo.Context, fields ...fieldProblem) error {
	return answerProblem(c, http.StatusUnprocessableEntity,
		problem{Code: "invalid", Detail: fields[0].Field + ": " + fields[0].Message, Fields: fields})
}

func answerProblem(c echo.Context, status int, p problem) error {
	p.Title, p.Status = http.StatusText(status), status
	if p.Detail == "" {
		p.Detail = apiLocale(c).T("error." + p.Code)
	}
	if status == http.StatusUnauthorized {
		c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
	}
	c.Response().Header().Set(echo.HeaderContentType, "application/problem+json")
	return answerJSON(c, status, &p)
}

func answerJSON[T any](c echo.Context, status int, reply *T) error {
	buffer := templ.GetBuffer()
	defer templ.ReleaseBuffer(buffer)
	if err := json.MarshalWrite(buffer, reply); err != nil {
		return err
	}
	buffer.WriteByte('\n')
	return c.Blob(status, echo.MIMEApplicationJSON, buffer.Bytes()) // Blob keeps a Content-Type that is already set.
}
