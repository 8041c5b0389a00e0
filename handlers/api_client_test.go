package handlers_test

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
)

// apiClient holds every reply to the OpenAPI document.
type apiClient struct {
	*shopper.App
	t      *testing.T
	header http.Header  // added to each request
	seen   func(answer) // if set, it is told of each reply
}

func newApp(t *testing.T, shop *shoptest.Shop) *apiClient {
	api := &apiClient{t: t}
	var err error
	api.App, err = shopper.NewApp(t.Context(), shop.URL, &http.Client{Transport: api})
	require.NoError(t, err)
	return api
}

func (a *apiClient) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	maps.Copy(request.Header, a.header)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(a.t, err)

	got, err := loadContract(a.t).check(request, response, body)
	assert.NoError(a.t, err, "%s %.80s", request.Method, request.URL.Path)
	if a.seen != nil {
		a.seen(got)
	}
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
