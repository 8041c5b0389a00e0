package handlers

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"oneorder/models"
)

// apiReceipt holds only what never changes, so a replay is the first reply byte for byte.
type apiReceipt struct {
	Number     string    `json:"number"`
	TotalCents int64     `json:"total_cents"`
	PlacedAt   time.Time `json:"placed_at"`
	Lines      []apiLine `json:"lines"`
}

type apiLine struct {
	SKU        string `json:"sku"`
	Quantity   int    `json:"quantity"`
	PriceCents int64  `json:"price_cents"`
}

type apiDelivery struct {
	Name     string `json:"name"`
	Phone    string `json:"phone"`
	Country  string `json:"country"`
	Address  string `json:"address"`
	Postcode string `json:"postcode"`
	Note     string `json:"note"`
}

type apiOrder struct {
	apiReceipt
	apiDelivery
	Status    models.Status `json:"status"`
	Payment   string        `json:"payment"`
	Duplicate bool          `json:"duplicate"`
}

func receiptOf(r models.Receipt) apiReceipt {
	lines := make([]apiLine, len(r.Lines))
	for i, line := range r.Lines {
		lines[i] = apiLine(line)
	}
	return apiReceipt{r.ID.Number(), r.Lines.TotalCents(), r.PlacedAt.UTC(), lines}
}

func orderOf(o models.Order) apiOrder {
	return apiOrder{receiptOf(o.Receipt), apiDelivery(o.Delivery), o.Status, o.Payment.String(), o.DuplicateOf != 0}
}

func (s *server) apiOrders(c echo.Context, customer models.Customer) error {
	if c.QueryParam("before") != "" && before(c) == 0 { // a client that began again would never finish
		return answerProblem(c, http.StatusBadRequest, problem{Code: "malformed", Detail: apiLocale(c).T("api.bad-before")})
	}
	page, err := s.Store.OrdersOf(c.Request().Context(), customer, before(c))
	if err != nil {
		return err
	}
	var reply struct {
		Orders []apiOrder `json:"orders"`
		Next   *string    `json:"next"`
	}
	for _, order := range page.Orders {
		reply.Orders = append(reply.Orders, orderOf(order))
	}
	if page.Next != 0 {
		reply.Next = new(s.Base + "/api/v1/orders?before=" + page.Next.Number())
	}
	return answerJSON(c, http.StatusOK, &reply)
}

func (s *server) apiOrder(c echo.Context, customer models.Customer) error {
	order, err := s.Store.OrderOf(c.Request().Context(), customer, orderID(c))
	if err != nil {
		return err
	}
	return answerJSON(c, http.StatusOK, new(orderOf(order)))
}

func (s *server) apiCancel(c echo.Context, customer models.Customer) error {
	order, err := s.Store.OrderOf(c.Request().Context(), customer, orderID(c))
	if err != nil {
		return err
	}
	if err := s.Orders.Cancel(c.Request().Context(), order.ID, models.ByShopper, ""); err != nil {
		return err
	}
	return s.apiOrder(c, customer)
}

func (s *server) apiPay(c echo.Context, customer models.Customer) error {
	order, err := s.Store.OrderOf(c.Request().Context(), customer, orderID(c))
	if err != nil {
		return err
	}
	var reply struct {
		URL string `json:"url"`
	}
	if reply.URL, err = s.paymentPage(c.Request(), order.ID, apiLocale(c)); err != nil {
		return err
	}
	return answerJSON(c, http.StatusOK, &reply)
}
