package external

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"oneorder/internal/shopper"
)

const (
	longestAnswer   = 8 << 20 // bytes; the rest is not read
	mostRedirects   = 20      // as in browsers
	longestThrottle = 5 * time.Second
)

// call is a request that can be sent any number of times.
type call struct {
	method string
	url    *url.URL
	header http.Header
	body   []byte
	n      int // the purchase's number
}

// network carries a browser's requests. It uses no proxy, and a new connection for each request:
// on a used one that fails, Go would resend a POST by itself, and so falsify the count.
type network struct {
	*settings
	secrets   *secrets
	transport *http.Transport
	answered  atomic.Pointer[time.Time] // when the shop last answered any request
	failing   atomic.Bool               // the latest request got a 5xx or no answer
}

func newNetwork(s *settings, secrets *secrets) *network {
	n := &network{settings: s, secrets: secrets, transport: &http.Transport{DialContext: dialForAnswer, DisableKeepAlives: true}}
	n.answered.Store(new(time.Time))
	return n
}

// answerConn lets only reading decide whether an answer came. A shop may answer on the headers alone
// and hang up. The rest of the body then cannot be written, and Go would drop the answer for that error.
type answerConn struct{ net.Conn }

func (c answerConn) Write(data []byte) (int, error) {
	_, _ = c.Conn.Write(data) // A broken connection fails the read too, after any answer.
	return len(data), nil
}

func dialForAnswer(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := dial(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return answerConn{conn}, nil
}

func (n *network) newBrowser() *shopper.Browser { return shopper.NewBrowser("", n.transport) }

var (
	errNoAnswer = errors.New("got no answer") // every failure of a connection wraps it
	errHangs    = errors.New("the shop hangs")
)

// send makes one exchange. With follow, it follows the redirects that stay on this machine, and
// without it only those that forward the request. A held request waits at its hold, which may be nil.
func (n *network) send(ctx context.Context, browser *shopper.Browser, c call, follow bool, held *hold) (answer, error) {
	limited, cancel := n.untilSilent(ctx)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, c.method, c.url.String(), bytes.NewReader(c.body))
	if err != nil {
		return answer{}, err
	}
	request.Header = c.header.Clone()

	var a answer
	client := *browser.Client
	client.Transport = hop{n, c.n, &a}
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if checkLocal(next.URL) != nil {
			a.elsewhere = next.URL.Scheme + "://" + next.URL.Host
		}
		if !follow && !keepsRequest(a.status()) || a.elsewhere != "" {
			return http.ErrUseLastResponse
		}
		if len(via) > mostRedirects {
			return errors.New("too many redirects")
		}
		return nil
	}
	response, err := client.Do(held.apply(request, c.body))
	if err == nil {
		defer response.Body.Close()
		a.method, a.url, a.header = response.Request.Method, response.Request.URL, response.Header
		a.body, err = io.ReadAll(io.LimitReader(response.Body, longestAnswer))
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // without the URL, which may have a token in it
	}
	switch {
	case err == nil:
		return a, nil
	case ctx.Err() != nil:
		return a, ctx.Err()
	case limited.Err() != nil:
		return a, fmt.Errorf("%w: %s %w within %s (--timeout)", errHangs, n.describe(c), errNoAnswer, n.Timeout)
	}
	return a, fmt.Errorf("%s %w from %s: %s", n.describe(c), errNoAnswer, c.url.Host, n.secrets.mask(err.Error()))
}

// untilSilent returns a context that ends when the shop has answered nobody for --timeout. A shop
// that serves the copies of a burst one at a time is slow, but does not hang.
func (n *network) untilSilent(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for left := n.Timeout; left > 0 && sleep(ctx, left) == nil; {
			left = n.Timeout - time.Since(*n.answered.Load())
		}
	}()
	return ctx, cancel
}

// sendPatiently waits out a rate limit. A 429 shows only that the request never reached the checkout.
func (n *network) sendPatiently(ctx context.Context, browser *shopper.Browser, c call, follow bool) (answer, error) {
	var earlier []int
	for waited := time.Duration(0); ; {
		a, err := n.send(ctx, browser, c, follow, nil)
		a.statuses = append(earlier, a.statuses...)
		if err != nil || a.status() != http.StatusTooManyRequests {
			return a, err
		}
		seconds, _ := strconv.ParseInt(a.header.Get("Retry-After"), 10, 32)
		pause := time.Duration(max(seconds, 1)) * time.Second
		if waited += pause; waited > longestThrottle {
			return a, fmt.Errorf("a rate limit keeps %s from the shop (status 429), which shows nothing about its guard; lift the limit for the check", n.describe(c))
		}
		if err := sleep(ctx, pause); err != nil {
			return a, err
		}
		if a.method != c.method { // the order got through, and the page after it did not
			c, earlier = pageCall(a.url, c.n), a.statuses[:len(a.statuses)-1]
		}
	}
}

func (n *network) describe(c call) string {
	return c.method + " " + n.secrets.mask(c.url.EscapedPath())
}

// hop sees each request of an exchange, the redirected ones too.
type hop struct {
	*network
	n      int
	answer *answer
}

func (h hop) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	given := http.Header{}
	for _, header := range h.headersFor(request.URL, h.n) {
		given.Add(header.Name, header.Value)
	}
	for name, values := range given {
		switch name {
		case "Host":
			request.Host = values[0]
		case "Cookie": // beside the jar's
			request.Header.Set(name, strings.Join(append(request.Header[name], values...), "; "))
		default:
			request.Header[name] = values
		}
	}
	response, err := h.transport.RoundTrip(request)
	h.failing.Store(err != nil || response.StatusCode >= http.StatusInternalServerError)
	if err == nil {
		h.answered.Store(new(time.Now()))
		h.answer.statuses = append(h.answer.statuses, response.StatusCode)
		for _, cookie := range response.Cookies() {
			h.secrets.addSeen(cookie.Name, cookie.Value)
		}
	}
	return response, err
}

// headersFor returns --header only for a server that the flags name, because it may hold a token.
func (s *settings) headersFor(address *url.URL, n int) (headers []Pair) {
	for step := range s.addresses {
		if hostAndPort(s.address(step, n)) == hostAndPort(address) {
			headers = slices.Clone(s.headers)
		}
	}
	for i := range headers {
		headers[i].Value = numbered(headers[i].Value, n)
	}
	return headers
}
