package handlers

import (
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// isLocalDemo reports whether the shop is a local demo and the request comes straight from this
// machine. Whatever a real shop must not offer to the public asks this first.
func (s *server) isLocalDemo(r *http.Request) bool { return s.LocalDemo && isDirect(r) }

func (s *server) servesLab(r *http.Request) bool {
	return s.Lab != nil && (s.PublicLab || s.isLocalDemo(r))
}

// isDirect needs more than a loopback peer, because two kinds of stranger have one too.
//
// A foreign site can point its own name at 127.0.0.1 (DNS rebinding), and so use a local browser.
// The Host is then still that name. And a proxy on this machine passes on anyone's requests. Most
// add a header; nginx's plain proxy_pass adds none, but speaks HTTP/1.0, which no browser does. A
// proxy that leaves none of these traces cannot be told from a browser.
func isDirect(r *http.Request) bool {
	for name := range r.Header {
		if slices.Contains(proxyHeaders, name) || strings.HasPrefix(name, "X-Forwarded-") {
			return false
		}
	}
	return r.ProtoAtLeast(1, 1) && isLoopback(r.RemoteAddr) && isLoopback(r.Host)
}

// proxyHeaders are spelled as net/http stores them.
var proxyHeaders = []string{"Forwarded", "Via", "X-Real-Ip"}

// isLoopback takes a host with or without a port. It never asks DNS, whose answer a stranger can choose.
func isLoopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
