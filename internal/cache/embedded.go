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

// embeddedKeys keeps the embedded Redis to some tens of megabytes. The checkout is safe with any key lost.
const embeddedKeys = 50_000

// Embedded is miniredis with no port, so that nothing outside the process can reach it. It adds
// what miniredis lacks: expiry that does not sort every key, and a bound on memory. miniredis keeps
// a trace of each key that it ever held, so the bound comes from throwing whole servers away.
type Embedded struct {
	now  func() time.Time
	keys int

	mu         sync.Mutex
	young, old generation // new keys go to young; when it is full, it replaces old
}

type generation struct {
	*miniredis.Miniredis
	deadlines map[string]int64 // in Unix nanoseconds, of each key that it has held
}

func newGeneration() generation {
	g := generation{miniredis.NewMiniRedis(), map[string]int64{}}
	if conn, err := g.Dial(); err == nil { // this is what starts it without a listener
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

// run passes a command to the generation that has its key, having expired the key if that is due.
func (e *Embedded) run(peer *server.Peer, args []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	now, key, holder := e.now(), args[min(1, len(args)-1)], e.young
	deadline, known := holder.deadlines[key]
	if !known {
		if deadline, known = e.old.deadlines[key]; known {
			holder = e.old
		}
	}
	if known && now.UnixNano() >= deadline {
		holder.Del(key)
	}
	if ttl, onlyIfNew := lifetime(args); ttl > 0 && (!onlyIfNew || !known || !holder.Exists(key)) {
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
