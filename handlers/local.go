package handlers

import (
	"cmp"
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
// The Host is then still that name. And a proxy on this machine passes on anyone's requests. Most add
// a header. nginx's plain proxy_pass adds none, and before version 1.29.7 it speaks HTTP/1.0, which no
// browser does. Behind a proxy that leaves no trace, only the visitor's browser can give it away.
func isDirect(r *http.Request) bool {
	for name := range r.Header {
		if slices.Contains(proxyHeaders, name) || strings.HasPrefix(name, "X-Forwarded-") {
			return false
		}
	}
	return r.ProtoAtLeast(1, 1) && isLoopback(r.RemoteAddr) && isLoopback(r.Host) && !usesPublicName(r)
}

// usesPublicName reports whether the browser knows the shop under a name that is not this machine's. The
// request then comes from a page with that name, and is not marked as coming from another site.
func usesPublicName(r *http.Request) bool {
	page, err := url.Parse(cmp.Or(r.Referer(), r.Header.Get("Origin")))
	return err == nil && page.Host != "" && !isLoopback(page.Host) && r.Header.Get("Sec-Fetch-Site") != "cross-site"
}

// proxyHeaders are spelled as net/http stores them.
var proxyHeaders = []string{"Forwarded", "Via", "X-Real-Ip"}

// isLoopback takes a host with or without a port. It never asks DNS, whose answer a stranger can choose.
func isLoopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
