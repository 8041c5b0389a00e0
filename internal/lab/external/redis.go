package external

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/server"
)

// greetings are the commands that a client sends whether or not it uses Redis for anything.
var greetings = []string{"AUTH", "CLIENT", "COMMAND", "CONFIG", "ECHO", "HELLO", "INFO", "PING", "QUIT", "SELECT"}

// redisServer is the shop's Redis, served by miniredis so that check can stop it, empty it and hold its writes.
type redisServer struct {
	data     *miniredis.Miniredis
	commands *server.Server
	listener net.Listener

	used atomic.Bool // it has had a command that is no greeting

	mu          sync.Mutex
	conns       []net.Conn
	alive       map[*server.Peer]bool // each connection that has spoken, and whether it has not been cut off
	beforeWrite func(command string)
	clock       time.Time // up to which keys have expired
}

func listenRedis(address string) (*redisServer, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--redis-listen needs a free port, at which check serves Redis itself: %w", err)
	}
	r := &redisServer{data: miniredis.NewMiniRedis(), listener: listener, alive: map[*server.Peer]bool{}, clock: time.Now()}
	if conn, err := r.data.Dial(); err == nil { // dialling starts it without a listener
		_ = conn.Close()
	}
	r.commands = r.data.Server()
	r.commands.SetPreHook(r.intercept)
	go r.accept()
	return r, nil
}

func (r *redisServer) accept() {
	for {
		conn, err := r.listener.Accept()
		if err != nil {
			return
		}
		r.mu.Lock()
		r.conns = append(r.conns, conn)
		r.mu.Unlock()
		r.commands.ServeConn(conn)
	}
}

// intercept runs before each command, and reports whether to drop it.
func (r *redisServer) intercept(peer *server.Peer, command string, args ...string) (drop bool) {
	r.mu.Lock()
	if _, known := r.alive[peer]; !known && peer.Ctx != nil {
		r.mu.Unlock()
		return false // it comes from inside a script, which was held as a whole
	} else if !known {
		r.alive[peer] = true
	}
	now, beforeWrite := time.Now(), r.beforeWrite
	elapsed := now.Sub(r.clock)
	r.clock = now
	r.mu.Unlock()

	r.data.FastForward(elapsed) // its keys do not expire by themselves
	if !slices.Contains(greetings, command) {
		r.used.Store(true)
		if beforeWrite != nil && !r.commands.IsReadOnlyCommand(command) {
			beforeWrite(nameAndKey(command, args))
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return !r.alive[peer]
}

func nameAndKey(command string, args []string) string {
	if len(args) == 0 || strings.HasPrefix(command, "EVAL") {
		return command
	}
	return command + " " + args[0]
}

// holdWrites has each write wait for a function. Nil ends that.
func (r *redisServer) holdWrites(beforeWrite func(command string)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.beforeWrite = beforeWrite
}

// cutOff closes every connection, and drops the commands that are held or on their way.
func (r *redisServer) cutOff() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for peer := range r.alive {
		r.alive[peer] = false
	}
	for _, conn := range r.conns {
		_ = conn.Close()
	}
	r.conns = nil
}

// stop is for good. It may be called again.
func (r *redisServer) stop() {
	_ = r.listener.Close()
	r.cutOff()
}
