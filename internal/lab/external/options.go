package external

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// Options is the command's flags, as they were typed.
type Options struct {
	Forms, Set, Headers  []string
	API, Body, KeyHeader string
	Edit                 string
	Count, Start, Redis  string
	Timeout              time.Duration // for one answer or one count
	ByName               bool          // the scenarios were chosen with --scenario
}

// Pair is a field or a header.
type Pair struct{ Name, Value string }

// settings is Options, parsed and found to agree with each other.
type settings struct {
	Options
	addresses    []string // of each form, or of the API
	set, headers []Pair
	edit         *Pair
}

var (
	placeholder = regexp.MustCompile(`\{\{\s*n\s*\}\}`)
	hasScheme   = regexp.MustCompile(`^\w+://`)
)

// numbered puts a purchase's number in place of {{n}}.
func numbered(text string, n int) string { return placeholder.ReplaceAllString(text, strconv.Itoa(n)) }

func (o Options) parse() (s settings, err error) {
	s.Options = o
	if err := o.agree(); err != nil {
		return s, err
	}
	flag, addresses := "--form", o.Forms
	if o.API != "" {
		flag, addresses = "--api", []string{o.API}
	}
	for _, address := range addresses {
		if address = strings.TrimSpace(address); !hasScheme.MatchString(address) {
			address = "http://" + address
		}
		if _, err := localURL(numbered(address, 1)); err != nil {
			return s, fmt.Errorf("%s: %w", flag, err)
		}
		s.addresses = append(s.addresses, address)
	}
	if s.set, err = parsePairs("--set", "=", o.Set...); err != nil {
		return s, err
	}
	if o.Edit != "" {
		edits, err := parsePairs("--edit", "=", o.Edit)
		if err != nil {
			return s, err
		}
		s.edit = &edits[0]
	}
	if o.Redis != "" {
		if s.Redis, err = localAddress(o.Redis); err != nil {
			return s, fmt.Errorf("--redis-listen: %w", err)
		}
	}
	return s, s.parseHeaders()
}

func (o Options) agree() error {
	switch {
	case strings.TrimSpace(o.Count) == "":
		return errors.New("--count needs a command that prints the number of orders")
	case (o.API == "") == (len(o.Forms) == 0):
		return errors.New("give either --form URL, or --api URL with --body JSON")
	case o.API != "" && o.Body == "":
		return errors.New("--api needs --body, the JSON of one order")
	case strings.HasPrefix(o.Body, "@"):
		return errors.New(`--body takes the JSON itself; for a file, write --body "$(cat FILE)"`)
	case o.API == "" && o.Body != "":
		return errors.New("--body goes with --api; fill in a form with --set")
	case o.API != "" && len(o.Set) > 0:
		return errors.New("--set goes with --form; an API's fields are in --body")
	case o.Timeout <= 0:
		return errors.New("--timeout must be more than 0")
	}
	return nil
}

func (s *settings) parseHeaders() (err error) {
	if s.KeyHeader = strings.TrimSpace(s.KeyHeader); !httpguts.ValidHeaderFieldName(s.KeyHeader) {
		return errors.New("--key-header takes only the name of a header, such as X-Idempotency-Key")
	}
	if s.headers, err = parsePairs("--header", ":", s.Headers...); err != nil {
		return err
	}
	for i, header := range s.headers {
		switch {
		case !httpguts.ValidHeaderFieldName(header.Name) || !httpguts.ValidHeaderFieldValue(strings.TrimSpace(header.Value)):
			return fmt.Errorf("--header number %d has a character that HTTP does not allow", i+1)
		case s.API != "" && strings.EqualFold(header.Name, s.KeyHeader):
			return fmt.Errorf("leave %s out of --header: check sends a new key with each order", s.KeyHeader)
		}
		s.headers[i] = Pair{http.CanonicalHeaderKey(header.Name), strings.TrimSpace(header.Value)}
	}
	// These come along with headers that are copied from a browser. Go unpacks only an encoding that it asked for.
	s.headers = slices.DeleteFunc(s.headers, func(h Pair) bool { return h.Name == "Accept-Encoding" || h.Name == "Content-Length" })
	return nil
}

// parsePairs does not quote a faulty pair, because it may be a password.
func parsePairs(flag, separator string, texts ...string) (pairs []Pair, err error) {
	for _, text := range texts {
		name, value, found := strings.Cut(text, separator)
		if name = strings.TrimSpace(name); !found || name == "" {
			return nil, fmt.Errorf("each %s must look like 'NAME%sVALUE'", flag, separator)
		}
		pairs = append(pairs, Pair{name, value})
	}
	return pairs, nil
}

// address returns the URL of a step for one purchase.
func (s *settings) address(step, n int) *url.URL {
	address, _ := localURL(numbered(s.addresses[step], n)) // parse has tried it
	return address
}

// orderAddress is that of the API, or of the last form's page.
func (s *settings) orderAddress() *url.URL { return s.address(len(s.addresses)-1, 1) }
