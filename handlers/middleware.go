package handlers

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"golang.org/x/time/rate"
)

// These limit the size of a request. A page repeats parts of its URL and form, so they limit a reply too.
const (
	maxBody = 64 << 10
	maxURL  = 4 << 10
)

// middleware lists the steps that every request passes before its handler, in order.
func (s *server) middleware() []echo.MiddlewareFunc {
	var chain []echo.MiddlewareFunc
	if s.Log.Enabled(context.Background(), slog.LevelDebug) {
		chain = append(chain, s.accessLog)
	}
	chain = append(chain, middleware.RecoverWithConfig(middleware.RecoverConfig{
		DisableStackAll: true,
		LogErrorFunc: func(_ echo.Context, err error, stack []byte) error {
			s.Log.Error("a handler panicked", "stack", string(stack))
			return err
		},
	}), s.checkRequest())
	if s.RateLimit > 0 {
		chain = append(chain, s.limitRate())
	}
	return chain
}

// accessLog logs each request at the debug level. It names the route and not the URL, because a URL
// may hold a search for a name or a phone number.
func (s *server) accessLog(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start := time.Now()
		if err := next(c); err != nil {
			c.Error(err)
		}
		s.Log.Debug("request", "method", c.Request().Method, "route", c.Path(), "status", c.Response().Status, "took", time.Since(start))
		return nil
	}
}

// checkRequest sets the security headers, and refuses large bodies and posts from other sites.
func (s *server) checkRequest() echo.MiddlewareFunc {
	origins := http.NewCrossOriginProtection()
	policy, nosniff, sameOrigin := []string{s.contentPolicy(s.PrivateShop)}, []string{"nosniff"}, []string{"same-origin"}

	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			r, header := c.Request(), c.Response().Header()
			header["X-Content-Type-Options"] = nosniff
			if !isAPI(r) {
				header["Content-Security-Policy"], header["Referrer-Policy"] = policy, sameOrigin
			}
			switch {
			case origins.Check(r) != nil:
				return errCrossOrigin
			case len(r.RequestURI) > maxURL:
				return errLongURL
			case r.ContentLength > maxBody:
				return errTooLarge
			case r.ContentLength < 0: // The length was not stated, so count while reading.
				r.Body = http.MaxBytesReader(nil, r.Body, maxBody)
			}
			return next(c)
		}
	}
}

// contentPolicy lets a page load only the shop's own files. A form may also lead to the payment provider,
// since browsers apply form-action to its redirect too. Only the lab's private shops may be framed.
func (s *server) contentPolicy(framed bool) string {
	targets := "'self'"
	if provider := s.Cashier.Provider; provider != nil && provider.PageOrigin != "" {
		targets += " " + provider.PageOrigin
	}
	policy := "default-src 'self'; object-src 'none'; base-uri 'none'; form-action " + targets + "; frame-ancestors "
	if framed {
		return policy + "'self'"
	}
	return policy + "'none'"
}

// limitRate limits each client's requests a second. Health checks are exempt.
func (s *server) limitRate() echo.MiddlewareFunc {
	return middleware.RateLimiterWithConfig(middleware.RateLimiterConfig{
		Skipper: func(c echo.Context) bool { return c.Path() == "/healthz" || c.Path() == "/readyz" },
		Store: middleware.NewRateLimiterMemoryStoreWithConfig(middleware.RateLimiterMemoryStoreConfig{
			Rate: rate.Limit(s.RateLimit), Burst: max(1, int(2*s.RateLimit)),
		}),
		IdentifierExtractor: func(c echo.Context) (string, error) { return client(c), nil },
		DenyHandler:         func(echo.Context, string, error) error { return errRateLimit },
	})
}

// client returns the name under which a client is counted for limits: its address. An IPv6 customer
// can use any address of a /64 network, so the whole network counts as one client.
func client(c echo.Context) string {
	address := c.RealIP()
	if ip, err := netip.ParseAddr(address); err == nil && ip.Unmap().Is6() {
		return netip.PrefixFrom(ip, 64).Masked().String()
	}
	return address
}

// clientAddress finds the client's address. Each proxy appends the address that it saw to
// X-Forwarded-For, and a client can write anything before that. So the header is read from its end,
// and only as far as the first address that is not one of the operator's proxies.
func (s *server) clientAddress() echo.IPExtractor {
	if len(s.Proxies) == 0 {
		return echo.ExtractIPDirect()
	}
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range s.Proxies {
		trust = append(trust, echo.TrustIPRange(proxy))
	}
	extract := echo.ExtractIPFromXFFHeader(trust...)
	return func(r *http.Request) string { return extract(withoutForwardedPorts(r)) }
}

// withoutForwardedPorts returns a request from which Echo can read the client's address. Some proxies
// write "203.0.113.1:5678" into X-Forwarded-For, and Echo would then ignore the header.
func withoutForwardedPorts(r *http.Request) *http.Request {
	forwarded := strings.Join(r.Header[echo.HeaderXForwardedFor], ",")
	if !strings.Contains(forwarded, ":") {
		return r
	}
	hops := strings.Split(forwarded, ",")
	for i, hop := range hops {
		if address, err := netip.ParseAddrPort(strings.TrimSpace(hop)); err == nil {
			hops[i] = address.Addr().String()
		}
	}
	return &http.Request{RemoteAddr: r.RemoteAddr, Header: http.Header{echo.HeaderXForwardedFor: hops}}
}
