package cache

import (
	"bytes"
	"errors"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/alicebob/miniredis/v2/server"
)

// memoryConn joins go-redis to the embedded Redis. go-redis writes whole commands before it reads,
// so they can run inside Read, with no goroutine and no system call. (miniredis's own pipe has no
// buffer, and deadlocks on a long pipeline.)
type memoryConn struct {
	run               func(*server.Peer, []string)
	peer              *server.Peer
	commands, replies bytes.Buffer
}

func (c *memoryConn) Write(p []byte) (int, error) { return c.commands.Write(p) }

func (c *memoryConn) Read(p []byte) (int, error) {
	for c.commands.Len() > 0 {
		args, err := c.nextCommand()
		if err != nil {
			return 0, err
		}
		c.run(c.peer, args)
	}
	c.peer.Flush()
	return c.replies.Read(p)
}

// nextCommand reads "*<count>\r\n", then "$<length>\r\n<bytes>\r\n" for each argument.
func (c *memoryConn) nextCommand() ([]string, error) {
	count, err := c.header("*")
	args := make([]string, count)
	for i := 0; i < count && err == nil; i++ {
		var length int
		length, err = c.header("$")
		args[i] = string(c.commands.Next(length))
		c.commands.Next(len("\r\n"))
	}
	return args, err
}

func (c *memoryConn) header(mark string) (int, error) {
	line := c.commands.Next(bytes.IndexByte(c.commands.Bytes(), '\n') + 1)
	digits, marked := strings.CutPrefix(string(bytes.TrimSpace(line)), mark)
	if n, err := strconv.ParseUint(digits, 10, 24); marked && err == nil {
		return int(n), nil
	}
	return 0, errors.New("the embedded Redis got a broken command")
}

func (*memoryConn) Close() error                     { return nil }
func (*memoryConn) LocalAddr() net.Addr              { return &net.UnixAddr{Name: "shop"} }
func (*memoryConn) RemoteAddr() net.Addr             { return &net.UnixAddr{Name: "embedded"} }
func (*memoryConn) SetDeadline(time.Time) error      { return nil }
func (*memoryConn) SetReadDeadline(time.Time) error  { return nil }
func (*memoryConn) SetWriteDeadline(time.Time) error { return nil }
