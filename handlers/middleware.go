package handlers

import (
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"golang.org/x/time/rate"
)

// Pages repeat parts of their URL and of their form, so these also bound the size of a reply.
const (
	maxBody = 64 << 10
	maxURL  = 4 << 10
)

// middleware is what every request passes first.
func (s *server) middleware() []echo.MiddlewareFunc {
	chain := []echo.MiddlewareFunc{s.accessLog, middleware.RecoverWithConfig(middleware.RecoverConfig{
		DisableStackAll: true,
		LogErrorFunc: func(_ echo.Context, err error, stack []byte) error {
			s.Log.Error("a handler panicked", "stack", string(stack))
			return err
		},
	}), s.checkRequest()}
	if s.RateLimit > 0 {
		chain = append(chain, s.limitRate())
	}
	return chain
}

// accessLog names the route, never the URL, which may hold a search for a name or a phone.
func (s *server) accessLog(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !s.Log.Enabled(c.Request().Context(), slog.LevelDebug) {
			return next(c)
		}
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
	policy, nosniff, sameOrigin := []string{contentPolicy(s.Sandbox)}, []string{"nosniff"}, []string{"same-origin"}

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
			case r.ContentLength < 0: // not stated
				r.Body = http.MaxBytesReader(nil, r.Body, maxBody)
			}
			return next(c)
		}
	}
}

func contentPolicy(framed bool) string {
	const policy = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors "
	if framed {
		return policy + "'self'"
	}
	return policy + "'none'"
}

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

// client names whom a limit applies to. One IPv6 customer has a whole /64.
func client(c echo.Context) string {
	address := c.RealIP()
	if ip, err := netip.ParseAddr(address); err == nil && ip.Unmap().Is6() {
		return netip.PrefixFrom(ip, 64).Masked().String()
	}
	return address
}

// clientAddress believes X-Forwarded-For only as far back as the proxies that the operator named.
func (s *server) clientAddress() echo.IPExtractor {
	if len(s.Proxies) == 0 {
		return echo.ExtractIPDirect()
	}
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range s.Proxies {
		trust = append(trust, echo.TrustIPRange(proxy))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}

func (s *server) overHTTPS(r *http.Request) bool {
	return r.Header.Get(echo.HeaderXForwardedProto) == "https" && slices.ContainsFunc(s.Proxies, func(proxy *net.IPNet) bool {
		return proxy.Contains(net.ParseIP(echo.ExtractIPDirect()(r)))
	})
}
