package htmlform

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
)

// The encodings of a form that is posted.
const (
	URLEncoded = "application/x-www-form-urlencoded"
	Multipart  = "multipart/form-data"
	PlainText  = "text/plain"
)

// Submission is what the press of a form's button sends.
type Submission struct {
	Method   string // GET or POST
	URL      *url.URL
	Encoding string
	Fields   []Field

	Action string // as the page spells it
	Place  int    // 1 for the page's first form
}

// Posts reports whether the form is sent with POST.
func (f *Form) Posts() bool { return strings.EqualFold(f.attribute("method"), http.MethodPost) }

// Submission presses the button of a form that was found at this address.
func (f *Form) Submission(page *url.URL) (Submission, error) {
	s := Submission{
		Method: http.MethodGet, URL: new(*page), Encoding: URLEncoded, Fields: f.Fields(),
		Action: f.attribute("action"), Place: f.page.Find("form").IndexOfSelection(f.element) + 1,
	}
	if s.Action != "" { // with no action, a form goes to its own page, whatever <base> says
		base, err := page.Parse(strings.TrimSpace(f.page.Find("base[href]").AttrOr("href", "")))
		if err != nil {
			base = page
		}
		if s.URL, err = base.Parse(s.Action); err != nil {
			return s, fmt.Errorf("the form's action is no URL: %w", err)
		}
	}
	s.URL.Fragment, s.URL.RawQuery = "", strings.ReplaceAll(s.URL.RawQuery, " ", "%20")
	if !f.Posts() {
		s.URL.RawQuery = "" // the fields take its place
		return s, nil
	}
	s.Method = http.MethodPost
	if encoding := strings.ToLower(f.attribute("enctype")); encoding == Multipart || encoding == PlainText {
		s.Encoding = encoding
	}
	return s, nil
}

// Encode returns the address with any query, and for a POST the body and its type.
func (s Submission) Encode() (address *url.URL, contentType string, body []byte) {
	address = new(*s.URL)
	switch {
	case s.Method == http.MethodGet:
		address.RawQuery = s.joined("&", url.QueryEscape)
		return address, "", nil
	case s.Encoding == Multipart:
		contentType, body = s.multipart()
		return address, contentType, body
	case s.Encoding == PlainText:
		return address, PlainText, []byte(s.joined("\r\n", func(text string) string { return text }) + "\r\n")
	}
	return address, URLEncoded, []byte(s.joined("&", url.QueryEscape))
}

// withCRLF writes each line break as a browser sends it.
func withCRLF(text string) string {
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\r\n", "\n", "\r\n").Replace(text)
}

func (s Submission) joined(separator string, escape func(string) string) string {
	pairs := make([]string, len(s.Fields))
	for i, field := range s.Fields {
		pairs[i] = escape(withCRLF(field.Name)) + "=" + escape(withCRLF(field.Value))
	}
	return strings.Join(pairs, separator)
}

// multipart ignores errors, because a buffer returns none.
func (s Submission) multipart() (contentType string, body []byte) {
	var buffer bytes.Buffer
	parts := multipart.NewWriter(&buffer)
	for _, field := range s.Fields {
		if field.File {
			_, _ = parts.CreateFormFile(field.Name, "")
		} else {
			_ = parts.WriteField(field.Name, withCRLF(field.Value))
		}
	}
	_ = parts.Close()
	return parts.FormDataContentType(), buffer.Bytes()
}
