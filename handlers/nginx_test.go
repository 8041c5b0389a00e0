//go:build unix && integration

package handlers_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/servers"
	"oneorder/internal/testkit/shoptest"
)

func TestACallThatNginxResendsGetsItsOrderWithOrWithoutAKey(t *testing.T) {
	t.Parallel()
	shop := shoptest.Start(t)
	gateway, err := newGroup(t).Nginx([]*servers.Process{{Addr: shop.Server.Listener.Addr().String()}})
	require.NoError(t, err)
	api := newApp(t, shop)
	api.Site = gateway.URL()

	var loseReply atomic.Bool
	shop.OnRequest.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if loseReply.Swap(false) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(w, r)
	})
	order := mug()
	for _, key := range []string{"", "the client's own"} {
		loseReply.Store(true)
		order.Address = "Door " + key
		reply := api.place(key, order)
		assert.Equal(t, http.StatusCreated, reply.Status, reply.Body)
		assert.Equal(t, "true", reply.Header.Get("Idempotent-Replayed"))
	}
	assert.Contains(t, shop.Strings("SELECT request_id FROM orders"), "the client's own")

	retry := api.place("", order)
	assert.Equal(t, "possible-duplicate", retry.Code, "each call gets a key of its own")
	assert.Contains(t, retry.Detail, "If this is a retry, "+retry.Order+" is your order")
	assert.Equal(t, 2, shop.Orders())
}
