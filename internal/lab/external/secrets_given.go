package external

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// publicHeaders are those whose values a report may show. Any other could be a token.
var publicHeaders = []string{"Accept", "Accept-Language", "Content-Type", "Host", "Origin", "Referer", "User-Agent", "X-Requested-With"}

var jsonMember = regexp.MustCompile(`"([^"\\]*)"\s*:\s*(?:"((?:[^"\\]|\\.)*)"|(\d+))`)

// given lists the secrets in the flags, each under the name of its header or field.
func (s *settings) given() (given []Pair) {
	fields := slices.Clone(s.set)
	if s.edit != nil {
		fields = append(fields, *s.edit)
	}
	for _, member := range jsonMember.FindAllStringSubmatch(s.Body, -1) {
		fields = append(fields, Pair{member[1], member[2] + member[3]})
	}
	for step := range s.addresses {
		address := s.address(step, 1)
		if address.User != nil {
			given = append(given, Pair{"login", address.User.String()})
		}
		fields = append(fields, queryPairs(address)...)
		for part := range strings.SplitSeq(address.EscapedPath(), "/") {
			fields = append(fields, Pair{"path", part})
		}
	}
	for _, field := range fields {
		if secretName.MatchString(field.Name) || looksRandom(field.Value) {
			given = append(given, field)
		}
	}
	for _, header := range s.headers {
		if !slices.Contains(publicHeaders, header.Name) {
			given = append(given, header)
		}
	}
	return slices.DeleteFunc(given, func(p Pair) bool { return p.Value == "" })
}

// queryPairs leaves the values encoded, as they stand in the URL.
func queryPairs(address *url.URL) (pairs []Pair) {
	for part := range strings.SplitSeq(address.RawQuery, "&") {
		name, value, _ := strings.Cut(part, "=")
		pairs = append(pairs, Pair{name, value})
	}
	return pairs
}

// addGiven also adds the parts of a value, because a shop may repeat a token without its "Bearer".
func (s *secrets) addGiven(given ...Pair) {
	for _, secret := range given {
		s.add(secret.Value)
		for _, part := range strings.FieldsFunc(secret.Value, func(r rune) bool { return strings.ContainsRune(" ;=:", r) }) {
			if len(part) > len("Bearer") {
				s.add(part)
			}
		}
	}
}
