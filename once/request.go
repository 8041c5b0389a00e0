package once

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"oneorder/internal/keyheader"
)

// request is what the guard needs of an HTTP request. A repeat must have the same digest.
type request struct {
	key          Key
	digest, body []byte
}

var errBody = errors.New("once: the request's body cannot be read")

// read takes in the whole body before the transaction begins, so that a slow client holds no lock.
func (m *Middleware) read(w http.ResponseWriter, r *http.Request) (q request, err error) {
	if r.Body != nil {
		if q.body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, m.opts.MaxRequestBytes)); err != nil {
			return q, fmt.Errorf("%w: %w", errBody, err)
		}
		r.Body = bodyOf(q.body) // Scope may want to read it.
	}
	if q.key.Scope = m.opts.Scope(r); q.key.Scope == "" {
		return q, ErrNoScope
	}

	form := parseForm(r, q.body)
	var ok bool
	if field := form.Value[FieldName]; len(field) > 0 {
		q.key.ID, ok = m.openField(q.key.Scope, field[0])
	} else {
		q.key.ID, ok = keyheader.Parse(r.Header[keyheader.Name])
	}
	if !ok {
		return q, ErrNoKey
	}

	hash := sha256.New()
	_, _ = io.WriteString(hash, r.Method+" "+r.URL.RequestURI()+"\n") // A hash never fails.
	if len(form.Value)+len(form.File) == 0 {
		hash.Write(q.body)
	} else {
		err = m.hashForm(hash, form)
	}
	q.digest = hash.Sum(nil)
	return q, wrap("reading an uploaded file", err)
}

func bodyOf(body []byte) io.ReadCloser { return io.NopCloser(bytes.NewReader(body)) }

// parseForm returns an empty form if the body is not a well-formed one. An earlier middleware, such as
// a CSRF check, may have used the body up. The request then already holds the form.
func parseForm(r *http.Request, body []byte) (form multipart.Form) {
	kind := strings.ToLower(r.Header.Get("Content-Type"))
	if !strings.HasPrefix(kind, "application/x-www-form-urlencoded") && !strings.HasPrefix(kind, "multipart/form-data") {
		return form
	}
	parsed := *r // The handler gets the request as it came.
	parsed.Body, parsed.Form, parsed.PostForm = bodyOf(body), url.Values{}, maps.Clone(r.PostForm)
	if parsed.ParseForm() != nil {
		return form
	}
	if parsed.ParseMultipartForm(int64(len(body))) == nil {
		form.File = parsed.MultipartForm.File
	}
	form.Value = parsed.PostForm
	return form
}

// hashForm leaves out what differs between two sendings of one form: the order of its fields, its
// multipart boundary and the ignored fields. The digest is stored, so text is quoted in ASCII: what a
// plain %q escapes depends on the Unicode tables of each release of Go.
func (m *Middleware) hashForm(hash io.Writer, form multipart.Form) error {
	for _, name := range slices.Sorted(maps.Keys(form.Value)) {
		if !slices.Contains(m.opts.Ignore, name) {
			fmt.Fprintf(hash, "%+q=%+q\n", name, form.Value[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(form.File)) {
		if slices.Contains(m.opts.Ignore, name) {
			continue
		}
		for _, upload := range form.File[name] {
			fmt.Fprintf(hash, "%+q:%+q %d\n", name, upload.Filename, upload.Size)
			file, err := upload.Open()
			if err != nil {
				return err
			}
			_, err = io.Copy(hash, file)
			if err := errors.Join(err, file.Close()); err != nil {
				return err
			}
		}
	}
	return nil
}
