package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// This file keeps check on this machine, because it places real orders. A URL is judged by its
// spelling, so that no name is looked up, and each connection again by the address that it goes to.

var errElsewhere = errors.New("check places real orders, so it talks only to localhost, 127.0.0.1 and [::1]")

func isLocalhost(host string) bool {
	return strings.HasSuffix("."+strings.ToLower(strings.TrimSuffix(host, ".")), ".localhost")
}

func isLocal(host string) bool {
	ip, err := netip.ParseAddr(host)
	return isLocalhost(host) || err == nil && ip.IsLoopback()
}

func checkLocal(address *url.URL) error {
	if address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return errors.New("it is not a URL like http://localhost:3000/checkout")
	}
	if !isLocal(address.Hostname()) {
		return fmt.Errorf("%q is not a loopback address; %w", address.Hostname(), errElsewhere)
	}
	return nil
}

func localURL(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil { // its message would quote any password
		address = new(url.URL)
	}
	address.Path, address.RawQuery = cmp.Or(address.Path, "/"), strings.ReplaceAll(address.RawQuery, " ", "%20")
	return address, checkLocal(address)
}

// localAddress reads HOST:PORT, :PORT or PORT.
func localAddress(text string) (string, error) {
	if text = strings.TrimPrefix(strings.TrimSpace(text), "redis://"); !strings.Contains(text, ":") {
		text = ":" + text
	}
	host, port, _ := net.SplitHostPort(text) // an error leaves no port
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return "", errors.New("it is not an address like 127.0.0.1:6390")
	}
	if host == "" || isLocalhost(host) {
		host = "127.0.0.1"
	}
	if !isLocal(host) {
		return "", fmt.Errorf("%q is not a loopback address", host)
	}
	return net.JoinHostPort(host, port), nil
}

func hostAndPort(address *url.URL) string {
	return net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme]))
}

// redialAfter is for a server whose listen backlog is full. It ignores a new connection, and TCP
// would try again only after a second or more.
const redialAfter = 100 * time.Millisecond

// dial takes every name under localhost for localhost itself, as browsers do.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil || !isLocal(host) {
		return nil, errElsewhere
	}
	if isLocalhost(host) {
		host = "localhost"
	}
	dialer := net.Dialer{Control: func(_, resolved string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(resolved); err != nil || !to.Addr().IsLoopback() {
			return errElsewhere
		}
		return nil
	}}
	if runtime.GOOS != "windows" { // which refuses instead, and takes longer than this to do so
		dialer.Timeout = redialAfter
	}
	for {
		conn, err := dialer.DialContext(ctx, network, net.JoinHostPort(host, port))
		if failed, ok := errors.AsType[net.Error](err); !ok || !failed.Timeout() || ctx.Err() != nil {
			return conn, err
		}
	}
}
