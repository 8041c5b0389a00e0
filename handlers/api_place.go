package handlers

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"oneorder/internal/checkout"
	"oneorder/internal/input"
	"oneorder/internal/keyheader"
	"oneorder/models"
)

type orderRequest struct {
	Lines []struct {
		SKU      string `json:"sku"`
		Quantity int    `json:"quantity"`
	} `json:"lines"`
	apiDelivery
	ExpectedTotalCents *int64 `json:"expected_total_cents"`
	RepeatOf           string `json:"repeat_of"`
	Payment            string `json:"payment"`
}

func (s *server) apiPlaceOrder(c echo.Context, customer models.Customer) error {
	key, ok := idempotencyKey(c.Request().Header[keyheader.Name])
	if !ok {
		return answerProblem(c, http.StatusBadRequest, problem{Code: "malformed", Detail: apiLocale(c).T("api.bad-key", keyheader.MaxLength)})
	}
	var body orderRequest
	if refused, err := readJSON(c, &body, false); refused || err != nil {
		return err
	}
	if len(body.Lines) > models.MaxLines {
		return answerInvalid(c, input.Problem{Field: "lines", Cause: input.TooLong, Limit: models.MaxLines})
	}
	submission := checkout.Submission{
		Shopper: customer.ID, RequestID: key, Customer: customer,
		Lines: make(models.Lines, len(body.Lines)), Delivery: models.Delivery(body.apiDelivery), ShownCents: body.ExpectedTotalCents,
		Payment: body.Payment, CardOffered: body.Payment != "" && s.cards(c.Request()).Offered,
	}
	for i, line := range body.Lines {
		submission.Lines[i] = models.Line{SKU: input.Trim(line.SKU), Quantity: line.Quantity}
	}
	if body.RepeatOf != "" {
		if submission.RepeatOf, ok = models.ParseNumber(body.RepeatOf); !ok {
			return answerInvalid(c, input.Problem{Field: "repeat_of", Cause: input.Malformed})
		}
	}

	result, err := s.Checkout.Submit(c.Request().Context(), submission)
	if err != nil {
		return err
	} else if !result.Confirms() {
		return answerRefusal(c, submission, result)
	}
	receipt := receiptOf(result.Receipt)
	header := c.Response().Header()
	header["Location"] = []string{s.Base + "/api/v1/orders/" + receipt.Number}
	if result.Outcome == models.Replayed {
		header[keyheader.Replayed] = []string{"true"}
	}
	return answerJSON(c, http.StatusCreated, &receipt)
}

// answerRefusal turns an outcome that confirms no order into an error for the client.
func answerRefusal(c echo.Context, s checkout.Submission, r checkout.Result) error {
	t := apiLocale(c).T
	switch number := r.Receipt.ID.Number(); {
	case r.Outcome == models.Edited:
		return answerProblem(c, http.StatusUnprocessableEntity, problem{Code: "key-reused", Detail: t("api.key-reused", number), Order: number})
	case r.Outcome == models.Ask:
		return answerProblem(c, http.StatusConflict, problem{Code: "possible-duplicate", Detail: t("api.possible-duplicate", number), Order: number})
	case r.Outcome == models.SoldOut:
		return answerProblem(c, http.StatusConflict, problem{Code: "sold-out", Detail: t("api.sold-out", r.SKU, r.Stock), SKU: r.SKU, Stock: &r.Stock})
	case r.Outcome == models.Changed && r.SKU == "":
		return answerProblem(c, http.StatusConflict, problem{Code: "total-changed", Detail: t("api.total-changed", r.TotalCents), TotalCents: &r.TotalCents})
	case r.Outcome == models.Changed && s.ShownCents != nil:
		return answerProblem(c, http.StatusConflict, problem{Code: "total-changed", Detail: t("api.gone", r.SKU), SKU: r.SKU})
	case r.Outcome == models.Changed: // The client expected no total, so the SKU is simply wrong.
		line := slices.IndexFunc(s.Lines, func(l models.Line) bool { return l.SKU == r.SKU })
		return answerInvalid(c, input.Problem{Field: fmt.Sprintf("lines[%d].sku", line), Cause: input.Unknown})
	}
	return answerInvalid(c, r.Problems...)
}

// idempotencyKey makes up a new key for a call without the header. A resend of such a call is then
// not known as a repeat, and is stopped only because it looks like a recent order.
func idempotencyKey(values []string) (string, bool) {
	if len(values) == 0 {
		return models.NewRequestID(), true
	}
	return keyheader.Parse(values)
}
