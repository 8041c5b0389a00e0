package handlers_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/static"
)

var openAPI = sync.OnceValues(func() (routers.Router, error) {
	text, err := static.Files.ReadFile("openapi.yaml")
	if err != nil {
		return nil, err
	}
	document, err := openapi3.NewLoader().LoadFromData(text)
	if err != nil {
		return nil, err
	}
	return legacy.NewRouter(document) // it validates the document
})

// apiClient holds every reply to the OpenAPI document.
type apiClient struct {
	*shopper.App
	t *testing.T
}

func newApp(t *testing.T, shop *shoptest.Shop) *apiClient {
	api := &apiClient{t: t}
	var err error
	api.App, err = shopper.NewApp(t.Context(), shop.URL, &http.Client{Transport: api})
	require.NoError(t, err)
	return api
}

func (a *apiClient) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(a.t, err)

	router, err := openAPI()
	require.NoError(a.t, err)
	relative := request.Clone(context.Background())
	relative.URL.Scheme, relative.URL.Host = "", ""
	route, _, err := router.FindRoute(relative)
	require.NoError(a.t, err)
	assert.NoError(a.t, openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: relative, Route: route},
		Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(body)),
	}))
	checked := *response
	checked.Body = io.NopCloser(bytes.NewReader(body))
	return &checked, nil
}

func (a *apiClient) must(reply shopper.Reply, err error) shopper.Reply {
	require.NoError(a.t, err)
	return reply
}

func (a *apiClient) place(key string, order shopper.Order) shopper.Reply {
	return a.must(a.Place(a.t.Context(), key, order))
}

func (a *apiClient) post(path, key, body string) shopper.Reply {
	return a.must(a.Call(a.t.Context(), http.MethodPost, path, key, []byte(body)))
}

func (a *apiClient) get(path string) shopper.Reply {
	return a.must(a.Call(a.t.Context(), http.MethodGet, path, "", nil))
}

func mug() shopper.Order {
	return shopper.Order{Lines: []shopper.Line{{SKU: "mug", Quantity: 2}}, Details: shopper.Sample()}
}
