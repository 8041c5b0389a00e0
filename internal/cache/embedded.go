package cache

import (
	"bufio"
	"context"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/server"
	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/redis/go-redis/v9"
)

// embeddedKeys caps the embedded Redis near 50 MB. The checkout is safe with any key lost.
const embeddedKeys = 100_000

// Embedded is miniredis with no port, so that nothing outside the process can reach it. It adds
// what miniredis lacks: a cap on keys, and expiry that does not sort them all.
type Embedded struct {
	redis *miniredis.Miniredis
	now   func() time.Time

	mu        sync.Mutex
	deadlines *simplelru.LRU[string, time.Time] // removing a key here deletes it
}

// NewEmbedded returns a Redis that drops its oldest key when it has too many.
func NewEmbedded(now func() time.Time, keys int) *Embedded {
	e := &Embedded{redis: miniredis.NewMiniRedis(), now: now}
	if conn, err := e.redis.Dial(); err == nil { // this is what starts it without a listener
		_ = conn.Close()
	}
	e.deadlines, _ = simplelru.NewLRU(keys, func(key string, _ time.Time) { e.redis.Del(key) }) // fails only for no keys
	return e
}

// Client returns a go-redis client that speaks the real protocol to it.
func (e *Embedded) Client() redis.UniversalClient {
	return redis.NewClient(&redis.Options{
		Protocol: 2, DisableIdentity: true, MaxRetries: -1,
		Dialer: func(context.Context, string, string) (net.Conn, error) { return e.dial(), nil },
	})
}

func (e *Embedded) dial() net.Conn {
	conn := &memoryConn{run: e.run}
	conn.peer = server.NewPeer(bufio.NewWriter(&conn.replies))
	return conn
}

// run expires the command's key if that is due, runs the command, and notes what it did to the key.
func (e *Embedded) run(peer *server.Peer, args []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(args) < 2 {
		e.redis.Server().Dispatch(peer, args)
		return
	}
	now, key := e.now(), args[1]
	deadline, existed := e.deadlines.Peek(key)
	if existed && !now.Before(deadline) {
		e.deadlines.Remove(key)
		existed = false
	}
	e.redis.Server().Dispatch(peer, args)
	if ttl, onlyIfNew := lifetime(args); ttl > 0 && (!existed || !onlyIfNew) {
		e.deadlines.Add(key, now.Add(ttl))
	} else if existed && !e.redis.Exists(key) {
		e.deadlines.Remove(key)
	}
}

// lifetime reads the options of SET, the one command with which the shop makes keys.
func lifetime(args []string) (ttl time.Duration, onlyIfNew bool) {
	if !strings.EqualFold(args[0], "set") {
		return 0, false
	}
	for i := 3; i < len(args); i++ {
		onlyIfNew = onlyIfNew || strings.EqualFold(args[i], "nx")
		if strings.EqualFold(args[i-1], "ex") {
			seconds, _ := strconv.Atoi(args[i])
			ttl = time.Duration(seconds) * time.Second
		}
	}
	return ttl, onlyIfNew
}
