package cardgrid

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"

	"oneorder/handlers"
	"oneorder/internal/lab"
	"oneorder/internal/lab/throwaway"
)

// browse carries the browser's requests, as direct ones from this machine.
func (p *player) browse(r *http.Request) (*http.Response, error) {
	ctx, path := r.Context(), r.URL.Path
	returning := strings.Contains(path, "/return/")
	if returning || r.Method == http.MethodPost && (path == "/checkout" || strings.HasPrefix(path, "/orders/")) {
		p.record(ctx, lab.Event{From: lab.Browser, To: lab.Shop, Text: r.Method + " " + throwaway.Abbreviate(path)})
	}
	inner, reply := httptest.NewRequestWithContext(ctx, r.Method, r.URL.RequestURI(), r.Body), httptest.NewRecorder()
	inner.Header, inner.Host, inner.RemoteAddr = r.Header, "localhost", "127.0.0.1:1"
	session, atProvider := strings.CutPrefix(path, handlers.TestProviderPath+"/")
	charges := p.books.Provider.Charges
	p.shop.ServeHTTP(reply, inner)
	if atProvider && r.Method == http.MethodPost {
		note := "card-not-charged"
		if p.read(ctx).Provider.Charges > charges {
			note = "card-charged"
		} else if strings.HasSuffix(reply.Header().Get("Location"), "?declined") {
			note = "card-declined"
		}
		p.record(ctx, lab.Event{From: lab.Browser, To: lab.Provider, Text: throwaway.Abbreviate(session), Note: note})
	}
	response := reply.Result()
	response.Request = r
	return response, nil
}

// call carries the shop's calls to the provider. It can hold or lose a reply, after the provider has acted.
func (p *player) call(r *http.Request, api http.RoundTripper) (*http.Response, error) {
	reply, err := api.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	ctx, acts := r.Context(), r.Method == http.MethodPost
	text := r.Method + " " + throwaway.Abbreviate(r.URL.Path)
	if key := r.Header.Get("Idempotency-Key"); key != "" {
		text += " " + keyText(key)
	}
	p.record(ctx, lab.Event{From: lab.Shop, To: lab.Provider, Text: text, Reply: describe(reply)})
	if h := p.hold; h != nil && h.armed && (acts || !h.onlyPost) {
		h.armed = false
		p.note(ctx, lab.Provider, "reply-held", true)
		h.gate.Pass()
		p.record(ctx, lab.Event{From: lab.Provider, To: lab.Shop, Note: "reply-arrives"})
	}
	if acts && p.loseNext {
		p.loseNext = false
		p.record(ctx, lab.Event{From: lab.Provider, To: lab.Shop, Note: "reply-lost", Fault: true})
		return nil, throwaway.ErrNoReply
	}
	return reply, nil
}

// describe gives the few words of a reply that matter, and leaves its body to be read again.
func describe(reply *http.Response) string {
	body, _ := io.ReadAll(reply.Body) // it is in memory
	reply.Body = io.NopCloser(bytes.NewReader(body))
	type object struct {
		ID, Status string
		Payment    string `json:"payment_status"`
	}
	var answer struct {
		object
		Object string
		Data   []object
		Error  struct{ Code, Type string }
	}
	_ = json.Unmarshal(body, &answer) // the status alone will do
	words := []string{strconv.Itoa(reply.StatusCode), cmp.Or(answer.Error.Code, answer.Error.Type)}
	for _, o := range append(answer.Data, answer.object) {
		words = append(words, throwaway.Abbreviate(o.ID), o.Status, o.Payment)
	}
	if answer.Object == "list" && len(answer.Data) == 0 {
		words = append(words, "[]")
	}
	if reply.Header.Get("Idempotent-Replayed") != "" {
		words = append(words, "Idempotent-Replayed")
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}
