//go:build integration

package cashier_test

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/faults"
	"oneorder/internal/testkit/servers"
	"oneorder/internal/testkit/shoptest"
)

// stripe-mock checks a request against Stripe's own schema, and answers with a sample of the right shape.
// It keeps no state, so each request goes to it first, and then to the test provider.
func TestStripesSchemaAcceptsEveryRequestAndHasEveryFieldOfTheReplies(t *testing.T) {
	mock, s := startStripeMock(t), shoptest.Embedded().StartWithCards(t)
	ask := func(r *http.Request, body string) (int, []byte) {
		request, err := http.NewRequestWithContext(t.Context(), r.Method, mock+r.URL.RequestURI(), strings.NewReader(body))
		require.NoError(t, err)
		request.Header = r.Header
		reply, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer reply.Body.Close()
		text, err := io.ReadAll(reply.Body)
		require.NoError(t, err)
		return reply.StatusCode, text
	}
	var kinds sync.Map
	s.Provider.OnCall.Set(func(w http.ResponseWriter, r *http.Request, api http.Handler) {
		body, _ := io.ReadAll(r.Body)
		status, sample := ask(r, string(body))
		assert.Equal(t, http.StatusOK, status, "%s %s: %s", r.Method, r.URL, sample)
		if r.Method == http.MethodPost {
			status, _ = ask(r, string(body)+"&unheard_of=1")
			assert.Equal(t, http.StatusBadRequest, status, "stripe-mock must be able to refuse")
		}
		kinds.Store(r.Method+" "+regexp.MustCompile(`cs_\w+`).ReplaceAllString(r.URL.Path, "ID"), true)

		r.Body = io.NopCloser(bytes.NewReader(body))
		reply := httptest.NewRecorder()
		api.ServeHTTP(reply, r)
		assert.Subset(t, fieldsOf(t, sample), fieldsOf(t, reply.Body.Bytes()), r.URL.Path)
		faults.Deliver(w, reply)
	})

	s.PaidOrder("mug").Cancel()
	chinese := s.Browser().Tab("Accept-Language", "zh-CN")
	chinese.OrderByCard(chinese.Fill("lamp")).Cancel()
	s.Settle()
	assertKeeps(t, s, 0)
	shipped := s.PaidOrder("clock")
	s.Check()
	s.Staff("agent@example.com").Post("/desk/orders/" + shipped.Number + "/ship")
	for _, kind := range []string{createSession, readSession + "ID", createSession + "/ID/expire", createRefund, listRefunds, "GET /v1/disputes"} {
		_, sent := kinds.Load(kind)
		assert.True(t, sent, kind)
	}
}

func fieldsOf(t *testing.T, object []byte) []string {
	var fields map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(object, &fields))
	return slices.Collect(maps.Keys(fields))
}

func startStripeMock(t *testing.T) string {
	group, err := servers.NewGroup()
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, group.Close()) })
	mock, err := group.StripeMock()
	require.NoError(t, err)
	return mock.URL()
}
