// Package cache connects the shop to Redis. A Server is an embedded or a real Redis. A Client is one
// shop's connection to it, and a Session is one request's use of that connection.
//
// The shop can sell without Redis. So a Session limits the time that Redis may cost a request, and a
// Client stops using a Redis that fails, until it works again.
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
	embedded bool
	connect  func() Connection
}

// Open reads a Redis URL, or starts an embedded Redis if it is empty. It connects to nothing: the
// shop must start while Redis is away.
func Open(address string) (*Server, error) {
	if address == "" {
		embedded := NewEmbedded(time.Now, embeddedKeys)
		return &Server{"embedded", true, func() Connection { return goRedis{embedded.Client(), true} }}, nil
	}
	// The parsers' own messages may quote the password.
	errURL := errors.New("--redis-url is not a URL like redis://host:6379, rediss://…, " +
		"redis+cluster://host:6379?addr=host2:6379 or redis+sentinel://host:26379?master_name=NAME")
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return nil, errURL
	}
	newClient, err := connector(parsed.Scheme, address[len(parsed.Scheme):])
	if err != nil {
		return nil, errURL
	}
	return &Server{parsed.Scheme + "://" + parsed.Host, false, func() Connection { return goRedis{newClient(), false} }}, nil
}

// connector returns a function that makes a go-redis client for the URL. Two defaults are changed:
//   - Retries are off. A GETDEL or SET NX that is sent twice would make a first order look like a
//     repeat, and each retry delays a request that can do without Redis.
//   - A new connection does not name its library or ask for the notices of protocol 3. That saves
//     two round trips, for which a request might be waiting.
func connector(scheme, rest string) (func() redis.UniversalClient, error) {
	scheme, kind, _ := strings.Cut(scheme, "+")
	switch kind {
	case "":
		o, err := redis.ParseURL(scheme + rest)
		if err != nil {
			return nil, err
		}
		o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = -1, 1, true
		o.DisableIdentity, o.Protocol = true, 2
		return func() redis.UniversalClient { return redis.NewClient(new(*o)) }, nil
	case "cluster":
		o, err := redis.ParseClusterURL(scheme + rest)
		if err != nil {
			return nil, err
		}
		// A cluster client may still send a command twice, when it tries another node. The checkout is safe with that.
		o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = -1, 1, true
		o.DisableIdentity, o.Protocol = true, 2
		o.ClusterStateReloadInterval = 2 * time.Second // how soon a dead master's successor is found
		return func() redis.UniversalClient { return redis.NewClusterClient(new(*o)) }, nil
	case "sentinel":
		o, err := redis.ParseFailoverURL(scheme + rest)
		if err != nil || o.MasterName == "" {
			return nil, errors.Join(err, errors.New("no master name"))
		}
		o.MaxRetries, o.DialerRetries, o.ContextTimeoutEnabled = -1, 1, true
		o.DisableIdentity, o.Protocol = true, 2
		return func() redis.UniversalClient { return redis.NewFailoverClient(new(*o)) }, nil
	}
	return nil, errors.New("unknown kind of Redis")
}

// String names the server, without any password.
func (s *Server) String() string { return s.name }
