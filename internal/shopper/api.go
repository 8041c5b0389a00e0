package shopper

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// App is a client of the JSON API.
type App struct {
	Site   string
	Client *http.Client
	Token  string
}

// Order is the body of POST /orders.
type Order struct {
	Lines []Line `json:"lines"`
	Details
	RepeatOf string `json:"repeat_of,omitempty"`
	Payment  string `json:"payment,omitempty"`
}

// Line is one line of an order.
type Line struct {
	SKU      string `json:"sku"`
	Quantity int    `json:"quantity"`
}

// Reply is any reply, with the fields that clients act on.
type Reply struct {
	Status int         `json:"-"`
	Header http.Header `json:"-"`
	Body   string      `json:"-"`

	Token, Number, Code, Detail, Order string
	Payment, URL                       string
	Lines                              []Line
}

// NewApp gets a token for a new guest.
func NewApp(ctx context.Context, site string, client *http.Client) (*App, error) {
	app := &App{Site: site, Client: client}
	reply, err := app.Call(ctx, http.MethodPost, "/tokens", "", nil)
	if app.Token = reply.Token; err == nil && app.Token == "" {
		err = fmt.Errorf("asking for a token gave status %d", reply.Status)
	}
	return app, err
}

// Place sends an order, under a key unless that is empty.
func (a *App) Place(ctx context.Context, key string, order Order) (Reply, error) {
	body, err := json.Marshal(order)
	if err != nil {
		return Reply{}, err
	}
	return a.Call(ctx, http.MethodPost, "/orders", key, body)
}

// Pay asks for a card order's payment page.
func (a *App) Pay(ctx context.Context, number string) (Reply, error) {
	return a.Call(ctx, http.MethodPost, "/orders/"+number+"/pay", "", nil)
}

// Call sends any request to a path under /api/v1.
func (a *App) Call(ctx context.Context, method, path, key string, body []byte) (Reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, a.Site+"/api/v1"+path, bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	request.Header.Set("Authorization", "Bearer "+a.Token)
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	response, err := a.Client.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	reply := Reply{Status: response.StatusCode, Header: response.Header, Body: string(text)}
	_ = json.Unmarshal(text, &reply) // a gateway's error page is not JSON
	return reply, err
}
