package external

import (
	"net/http"
	"slices"
)

// action is the address to which an order is sent.
func (s *script) action(o *order) string {
	if action := s.fetchedOf(o).action; action != "" {
		return `"$` + action + `"`
	}
	if o.form != nil {
		address := o.form.URL.Clone()
		address.User = o.url.User
		return s.url(address)
	}
	return s.url(o.url)
}

func (s *script) fetchedOf(o *order) fetched {
	if o.original != nil {
		return s.fetched[o.original]
	}
	return s.fetched[o]
}

// curl is the command that sends an order, without its cookies and its address.
func (s *script) curl(o *order) string {
	if o.form == nil {
		return "curl -sS" + s.givenHeaders(o.call) + s.ownHeader(o, "Content-Type") + s.ownHeader(o, s.KeyHeader) +
			" \\\n  --data-raw " + s.word(string(o.body))
	}
	command := "curl -sS" + s.givenHeaders(o.call) + s.ownHeader(o, "Origin")
	if referer := o.header.Get("Referer"); mayHoldToken(referer) {
		command += ` -e "$at"`
	} else {
		command += " -e " + s.word(referer)
	}
	if o.method == http.MethodGet {
		command += " -G"
	} else if len(o.form.Fields) == 0 {
		command += " -d ''"
	}
	return command + s.formFields(o.form, s.fetchedOf(o).fields)
}

func (s *script) ownHeader(o *order, name string) string {
	if o.header.Get(name) == "" || slices.ContainsFunc(s.headers, func(given Pair) bool { return given.Name == name }) {
		return ""
	}
	return " -H " + s.word(name+": "+o.header.Get(name))
}

func (s *script) givenHeaders(c call) (options string) {
	for _, header := range s.headersFor(c.url, c.n) {
		if header.Name == "Cookie" { // -H would replace the jar's
			options += " -b " + s.word(header.Value)
		} else {
			options += " -H " + s.word(header.Name+": "+header.Value)
		}
	}
	return options
}
