package handlers

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// This file carries an agent's typing over a sign-in. The form comes back filled in, and is never sent for them.

// maxTyped keeps the cookie within the 4,096 bytes that a browser stores.
const maxTyped = 3900

// keepTyping puts a form into a signed cookie, with the page that it belongs to.
func (v *visit) keepTyping() {
	if !slices.ContainsFunc([]string{"reason", "other", "keep", "price"}, v.form.Has) {
		return // it was only a button
	}
	page, _, _ := strings.Cut(v.deskPage(), "?")
	if sealed := v.signer.Seal("typed", page, v.form.Encode()); len(sealed) <= maxTyped {
		v.setCookie(typedCookie, sealed)
	}
}

// restoreTyping makes what keepTyping left for this page the visit's form, once.
func (v *visit) restoreTyping() {
	r := v.c.Request()
	fields, ok := v.signer.Open("typed", v.cookie(typedCookie), 2)
	if !ok || r.Method != http.MethodGet || fields[0] != r.URL.Path {
		return
	}
	v.setCookie(typedCookie, "")
	v.form, _ = url.ParseQuery(fields[1]) // the shop encoded it
	v.view.Restored = true
}
