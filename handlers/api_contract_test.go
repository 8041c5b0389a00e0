package handlers_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/static"
)

// contract is the OpenAPI document.
type contract struct {
	*openapi3.T
	router routers.Router
}

// answer is one kind of reply to one call. The call is empty if the document has none for the request.
type answer struct {
	call   string
	status int
	code   string
}

var parseContract = sync.OnceValues(func() (contract, error) {
	text, err := static.Files.ReadFile("openapi.yaml")
	if err != nil {
		return contract{}, err
	}
	document, err := openapi3.NewLoader().LoadFromData(text)
	if err != nil {
		return contract{}, err
	}
	router, err := legacy.NewRouter(document) // This also validates the document.
	return contract{document, router}, err
})

func loadContract(t *testing.T) contract {
	c, err := parseContract()
	require.NoError(t, err)
	return c
}

// unlisted stands for every path and method that the document does not list.
func (c contract) unlisted() *openapi3.Operation {
	return &openapi3.Operation{Responses: openapi3.NewResponses(
		openapi3.WithStatus(http.StatusNotFound, c.Components.Responses["NotFound"]),
		openapi3.WithStatus(http.StatusMethodNotAllowed, c.Components.Responses["WrongMethod"]),
	)}
}

// check fails for a status, a code or a field that the document does not give for this call.
func (c contract) check(request *http.Request, response *http.Response, body []byte) (answer, error) {
	relative := request.Clone(request.Context())
	relative.URL.Scheme, relative.URL.Host = "", ""
	route, _, err := c.router.FindRoute(relative)
	if err != nil {
		route = &routers.Route{Spec: c.T, Operation: c.unlisted()}
	}
	var problem struct{ Code string }
	_ = json.Unmarshal(body, &problem) // The validation reports a body that is not JSON.
	return answer{route.Operation.OperationID, response.StatusCode, problem.Code},
		openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: relative, Route: route},
			Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(body)),
			Options: &openapi3filter.Options{IncludeResponseStatus: true},
		})
}

// answers lists all that the document promises.
func (c contract) answers(t *testing.T) (all []answer) {
	operations := []*openapi3.Operation{c.unlisted()}
	for _, path := range c.Paths.Map() {
		for _, operation := range path.Operations() {
			operations = append(operations, operation)
		}
	}
	for _, operation := range operations {
		for name, response := range operation.Responses.Map() {
			status, err := strconv.Atoi(name)
			require.NoError(t, err, "a default response would allow every status")
			codes := []any{""}
			if problem := response.Value.Content["application/problem+json"]; problem != nil {
				codes = problem.Schema.Value.Properties["code"].Value.Enum
			}
			for _, code := range codes {
				all = append(all, answer{operation.OperationID, status, code.(string)})
			}
		}
	}
	return all
}

func TestTheContractRefusesWhatItDoesNotDocument(t *testing.T) {
	check := func(status int, fields string) error {
		response := &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {"application/problem+json"}}}
		_, err := loadContract(t).check(httptest.NewRequest(http.MethodPost, "/api/v1/tokens", nil), response,
			[]byte(`{"title":"","status":422,"detail":"",`+fields+`}`))
		return err
	}
	require.NoError(t, check(422, `"code":"invalid","fields":[{"field":"","message":""}]`))
	assert.Error(t, check(409, `"code":"invalid"`))
	assert.Error(t, check(422, `"code":"key-reused"`), "that code belongs to another call")
	assert.Error(t, check(422, `"code":"invalid","extra":1`))
	assert.Error(t, check(422, `"code":"invalid","fields":[{"field":"","message":"","extra":1}]`))
}
