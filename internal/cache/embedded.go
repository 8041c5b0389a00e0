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
	"github.com/redis/go-redis/v9"
)

// embeddedKeys keeps the embedded Redis to some tens of megabytes. Older keys are dropped, which is
// safe because the database, not Redis, decides whether an order exists.
const embeddedKeys = 50_000

// Embedded is a Redis inside the shop's process, built on miniredis. It has no port, so nothing
// outside the process can reach it. miniredis is made for tests, and lacks two things that are added here:
//   - Its keys do not expire by themselves. Embedded notes each key's deadline, and deletes an
//     expired key when a command next names it.
//   - It has no limit on memory, and keeps a record even of deleted keys. So Embedded runs two of
//     them, a young and an old one. When the young one is full, the old one is thrown away whole.
type Embedded struct {
	now  func() time.Time
	keys int

	mu         sync.Mutex
	young, old generation // new keys go to young; when it is full, it replaces old
}

// generation is one miniredis, with the deadlines of its keys.
type generation struct {
	*miniredis.Miniredis
	deadlines map[string]int64 // in Unix nanoseconds, of each key that it has held
}

func newGeneration() generation {
	g := generation{miniredis.NewMiniRedis(), map[string]int64{}}
	if conn, err := g.Dial(); err == nil { // Dialling starts it without a listener.
		_ = conn.Close()
	}
	return g
}

// NewEmbedded returns a Redis that holds at most so many keys, and at least the newer half of them.
func NewEmbedded(now func() time.Time, keys int) *Embedded {
	return &Embedded{now: now, keys: keys, young: newGeneration()}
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

// run passes a command to the generation that holds its key. It first deletes the key if it has
// expired. A command that writes the key always goes to the young generation.
func (e *Embedded) run(peer *server.Peer, args []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	now, key, holder := e.now(), args[min(1, len(args)-1)], e.young
	deadline, known := holder.deadlines[key]
	if !known {
		deadline, known = e.old.deadlines[key]
		if known {
			holder = e.old
		}
	}
	if known && now.UnixNano() >= deadline {
		holder.Del(key)
	}
	ttl, onlyIfNew := lifetime(args)
	refused := onlyIfNew && known && holder.Exists(key) // SET NX will find the key, and write nothing.
	if ttl > 0 && !refused {
		if len(e.young.deadlines) >= e.keys/2 {
			e.young, e.old = newGeneration(), e.young
		}
		holder, e.young.deadlines[key] = e.young, now.Add(ttl).UnixNano()
	}
	holder.Server().Dispatch(peer, args)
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
