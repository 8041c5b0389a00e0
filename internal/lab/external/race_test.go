//go:build unix

package external

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const heldBody = `{"sku":"mug"}`

// lineUpOne sends all of an order but its last byte.
func lineUpOne(ctx context.Context, t *testing.T, address string) (*race, *runner) {
	t.Helper()
	target, err := localURL(address)
	require.NoError(t, err)
	n := newNetwork(&settings{Timeout: time.Minute}, new(secrets))
	r := &race{lastByte: true, started: make(chan struct{})}
	return r, r.lineUp(ctx, n, n.newBrowser(), call{method: http.MethodPost, url: target, header: http.Header{}, body: []byte(heldBody)})
}

func TestAnAnswerCountsThoughTheShopHangsUpBeforeTheLastByte(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer listener.Close()
	// The answer is read only after the last byte has met the closed connection.
	written := make(chan struct{})
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{
		WroteRequest:         func(httptrace.WroteRequestInfo) { close(written) },
		GotFirstResponseByte: func() { <-written },
	})
	r, run := lineUpOne(ctx, t, "http://"+listener.Addr().String())

	conn, err := listener.AcceptTCP()
	require.NoError(t, err)
	_, err = http.ReadRequest(bufio.NewReader(conn))
	require.NoError(t, err)
	_, err = io.WriteString(conn, "HTTP/1.1 409 Conflict\r\nContent-Length: 6\r\n\r\nin use")
	require.NoError(t, err)
	require.NoError(t, conn.SetLinger(0)) // It resets the connection, as closing one with unread bytes does.
	require.NoError(t, conn.Close())
	r.run()

	require.NoError(t, run.err)
	assert.Equal(t, []int{http.StatusConflict}, run.answer.statuses)
	assert.Equal(t, "in use", string(run.answer.body))
}

func TestAForwardedRequestWaitsForItsRace(t *testing.T) {
	arrived := make(chan string, 1)
	mux := http.NewServeMux()
	mux.Handle("/forwarded", http.RedirectHandler("/api", http.StatusPermanentRedirect))
	mux.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, http.NewResponseController(w).SetReadDeadline(time.Now())) // It reads only what has come.
		body, _ := io.ReadAll(r.Body)
		arrived <- string(body)
	})
	shop := httptest.NewServer(mux)
	defer shop.Close()

	r, run := lineUpOne(t.Context(), t, shop.URL+"/forwarded")
	assert.NotEqual(t, heldBody, <-arrived, "the shop had the whole order before the race began")
	r.run()
	require.NoError(t, run.err)
	assert.Equal(t, []int{http.StatusPermanentRedirect, http.StatusOK}, run.answer.statuses)
}
