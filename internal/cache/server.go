// Package cache is the shop's way to Redis: an embedded or a real server, shared round trips, and a
// limit on what a failing Redis may cost a request.
package cache

import (
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// Server is a Redis that any number of shops may use, each under its own prefix.
type Server struct {
	name     string
	embedded *Embedded // nil for a real one
	connect  func() redis.UniversalClient
}

// Open reads a Redis URL, or starts an embedded Redis if it is empty. It connects to nothing: the
// shop must start while Redis is away.
func Open(address string) (*Server, error) {
	if address == "" {
		embedded := NewEmbedded(time.Now, embeddedKeys)
		return &Server{"embedded", embedded, embedded.Client}, nil
	}
	// The parsers' own messages may quote the password.
	errURL := errors.New("--redis-url is not a URL like redis://host:6379, rediss://…, " +
		"redis+cluster://host:6379?addr=host2:6379 or redis+sentinel://host:26379?master_name=NAME")
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return nil, errURL
	}
	connect, err := connector(parsed.Scheme, address[len(parsed.Scheme):])
	if err != nil {
		return nil, errURL
	}
	return &Server{name: parsed.Scheme + "://" + parsed.Host, connect: connect}, nil
}

// connector turns go-redis's retries off. A GETDEL or SET NX that is sent twice would make a first
// order look like a repeat, and each retry delays a request that can do without Redis.
func connector(scheme, rest string) (func() redis.UniversalClient, error) {
	scheme, kind, _ := strings.Cut(scheme, "+")
	switch kind {
	case "":
		o, err := redis.ParseURL(scheme + rest)
		if err != nil {
			return nil, err
		}
		o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = -1, 1, true
		return func() redis.UniversalClient { return redis.NewClient(new(*o)) }, nil
	case "cluster":
		o, err := redis.ParseClusterURL(scheme + rest)
		if err != nil {
			return nil, err
		}
		// A cluster client resends all the same, to follow redirects. The checkout allows for that.
		o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = -1, 1, true
		o.ClusterStateReloadInterval = 2 * time.Second // how soon a dead master's successor is found
		return func() redis.UniversalClient { return redis.NewClusterClient(new(*o)) }, nil
	case "sentinel":
		o, err := redis.ParseFailoverURL(scheme + rest)
		if err != nil || o.MasterName == "" {
			return nil, errors.Join(err, errors.New("no master name"))
		}
		o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = -1, 1, true
		return func() redis.UniversalClient { return redis.NewFailoverClient(new(*o)) }, nil
	}
	return nil, errors.New("unknown kind of Redis")
}

// String names the server, without any password.
func (s *Server) String() string { return s.name }

// Direct returns a plain client, with none of Client's protections. The caller closes it.
func (s *Server) Direct() redis.UniversalClient { return s.connect() }
