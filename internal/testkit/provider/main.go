//go:build unix

// Command provider serves the test provider as a process of its own, for the chaos run and the benchmark.
// Package servers starts and steers it.
package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/alecthomas/kong"

	"oneorder/internal/clock"
	"oneorder/internal/stripe/testprovider"
	"oneorder/internal/testkit/servers"
)

type config struct {
	Addr    string       `required:""`
	Books   string       `required:"" help:"The file that holds its books."`
	Webhook string       `required:"" help:"Where its notices go."`
	Mood    servers.Mood `required:""`
}

type server struct {
	config
	provider *testprovider.Provider
	client   *http.Client
	mood     atomic.Pointer[servers.Mood]

	mu       sync.Mutex
	underWay int
	calls    servers.Calls
}

func main() {
	s := &server{client: &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 256}}}
	kong.Parse(&s.config)
	s.mood.Store(&s.Mood)
	debug.SetGCPercent(800) // its heap is tiny, and it shares the cores with what is measured
	var err error
	s.provider, err = testprovider.Open(testprovider.Options{
		File: s.Books, Key: servers.ProviderKey, WebhookSecret: servers.ProviderSecret,
		Clock: new(clock.Wall), PagesAt: "http://" + s.Addr + "/pay", Notify: s.notify,
	})
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("/v1/", s.serveAPI(s.provider.API()))
	http.Handle("/pay/", http.StripPrefix("/pay", s.provider.Pages()))
	http.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	http.HandleFunc("POST /mood/{mood}", s.setMood)
	log.Fatal(http.ListenAndServe(s.Addr, nil))
}

// setMood answers with the calls since it was last called.
func (s *server) setMood(w http.ResponseWriter, r *http.Request) {
	s.mood.Store(new(servers.Mood(r.PathValue("mood"))))
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = json.NewEncoder(w).Encode(s.calls) // the caller notices a reply that is cut short
	s.calls = servers.Calls{MostAtOnce: s.underWay}
}

func (s *server) count(change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.underWay += change
	s.calls = servers.Calls{Begun: s.calls.Begun + max(0, change), MostAtOnce: max(s.calls.MostAtOnce, s.underWay)}
}

func (s *server) serveAPI(api http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.count(1)
		defer s.count(-1)
		switch *s.mood.Load() {
		case servers.Hung:
			_, _ = io.Copy(io.Discard, r.Body) // only then does net/http notice that the caller has left
			<-r.Context().Done()
		case servers.Faulty:
			answerBadly(w, r, api)
		case servers.Prompt:
			api.ServeHTTP(w, r)
		}
	}
}

func (s *server) notify(n testprovider.Notice) {
	if *s.mood.Load() != servers.Faulty {
		s.deliver(n)
		return
	}
	for _, delay := range drawDeliveries() {
		time.AfterFunc(delay, func() { s.deliver(n) })
	}
}

// deliver tries once, so a notice that the shop does not take is lost.
func (s *server) deliver(n testprovider.Notice) {
	request, err := s.provider.Request(context.Background(), s.Webhook, n)
	if err != nil {
		log.Fatal(err)
	}
	if reply, err := s.client.Do(request); err == nil {
		_ = reply.Body.Close()
	}
}
