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

// memoryConn is a net.Conn between go-redis and the embedded Redis, made of two buffers. go-redis
// writes whole commands before it reads any reply. So Write only collects the commands and Read runs
// them, with no goroutine and no system call. miniredis has a pipe of its own, but that has no
// buffer, and deadlocks when many commands are sent together.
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

// header reads one line such as "*3" or "$5", and returns its number.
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
