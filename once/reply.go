package once

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"
)

var (
	errReplyTooLarge = errors.New("once: the reply is larger than Options.MaxReplyBytes")
	errNoReply       = errors.New("once: the handler wrote no status and no body; under Echo, use onceecho.Middleware")
)

// recorder holds a handler's reply back. It keeps it as HTTP would send it, but for the cookies: a
// line with the status, the headers, an empty line and the body.
type recorder struct {
	tx     *gorm.DB
	header http.Header
	limit  int

	reply                       []byte
	cookies                     []string
	refused, tooLarge, returned bool
}

func (rec *recorder) Header() http.Header { return rec.header }

func (rec *recorder) WriteHeader(status int) {
	if status < 100 || status > 999 { // net/http would panic too, but only after the commit.
		panic(fmt.Sprintf("invalid WriteHeader code %d", status))
	}
	if rec.reply != nil || status < http.StatusOK {
		return
	}
	rec.refused = rec.refused || status >= http.StatusBadRequest
	head := bytes.NewBufferString(strconv.Itoa(status) + "\r\n")
	cookies := map[string]bool{}
	for name, values := range rec.header {
		if strings.EqualFold(name, "Set-Cookie") {
			cookies[name], rec.cookies = true, append(rec.cookies, values...)
		}
	}
	_ = rec.header.WriteSubset(head, cookies) // A buffer never fails.
	rec.reply = append(head.Bytes(), "\r\n"...)
}

func (rec *recorder) Write(body []byte) (int, error) {
	rec.WriteHeader(http.StatusOK)
	if len(rec.reply)+len(body) > rec.limit {
		rec.tooLarge = true
		return 0, errReplyTooLarge
	}
	rec.reply = append(rec.reply, body...)
	return len(body), nil
}

// Flush sends nothing, because nothing may leave before the commit.
func (rec *recorder) Flush() { rec.WriteHeader(http.StatusOK) }

// finish returns the reply to store, or the reason to roll back.
func (rec *recorder) finish() ([]byte, error) {
	rec.returned = true
	switch {
	case rec.reply == nil:
		return nil, errNoReply
	case rec.tooLarge || len(rec.reply) > rec.limit:
		return nil, errReplyTooLarge
	case rec.refused:
		return nil, errRefused
	}
	return rec.reply, nil
}

// send writes a recorded reply. Its headers replace those that an outer middleware has set, except
// Vary, to which both may add.
func send(w http.ResponseWriter, reply []byte) {
	head, body, _ := bytes.Cut(reply, []byte("\r\n\r\n"))
	statusLine, lines, _ := strings.Cut(string(head), "\r\n")
	header, previous := w.Header(), ""
	for line := range strings.Lines(lines) {
		name, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), ": ")
		if name != previous && name != "Vary" {
			delete(header, name)
		}
		header[name], previous = append(slices.Clip(header[name]), value), name
	}
	status, _ := strconv.Atoi(statusLine)
	w.WriteHeader(status)
	_, _ = w.Write(body) // A client that has gone will ask again.
}
