//go:build unix

package servers

import (
	"bytes"
	"context"
	"io"
	"net"
	"sync"
	"time"
)

// Relay listens on loopback and passes each connection on to target, as if target were a network
// away: every byte arrives half of roundTrip late, in either direction. Order is kept, and
// throughput is not limited. Connecting is not delayed. The relay runs until the group is closed.
func (g *Group) Relay(target string, roundTrip time.Duration) (addr string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() { relay(ctx, client, target, roundTrip/2) })
		}
	})
	g.mu.Lock()
	defer g.mu.Unlock()
	g.relays = append(g.relays, func() {
		_ = listener.Close()
		cancel()
		running.Wait()
	})
	return listener.Addr().String(), nil
}

// relay serves one connection, until either end closes it or ctx ends.
func relay(ctx context.Context, client net.Conn, target string, delay time.Duration) {
	defer client.Close()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", target)
	if err != nil {
		return
	}
	defer server.Close()
	stop := context.AfterFunc(ctx, func() { _, _ = client.Close(), server.Close() })
	defer stop()

	var directions sync.WaitGroup
	directions.Go(func() { forward(server, client, delay) })
	directions.Go(func() { forward(client, server, delay) })
	directions.Wait()
}

// chunk is the result of one read, on its way.
type chunk struct {
	data []byte
	due  time.Time
}

// forward copies one direction. Reading goes on while earlier chunks wait for their due time, so
// their delays overlap as they do on a wire. At the end it closes to, which ends the other direction.
func forward(to io.WriteCloser, from io.Reader, delay time.Duration) {
	onTheWire := make(chan chunk, 4096)
	go func() {
		defer close(onTheWire)
		buffer := make([]byte, 64<<10)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			onTheWire <- chunk{bytes.Clone(buffer[:n]), time.Now().Add(delay)}
		}
	}()
	_ = deliver(to, onTheWire) // a failure shows as a closed connection
	_ = to.Close()
	for open := true; open; { // the reader must not block on a full queue
		_, open = <-onTheWire
	}
}

func deliver(to io.Writer, chunks <-chan chunk) error {
	alarm, err := newAlarm()
	if err != nil {
		return err
	}
	defer alarm.close()
	for next := range chunks {
		if err := alarm.sleepUntil(next.due); err != nil {
			return err
		}
		if _, err := to.Write(next.data); err != nil {
			return err
		}
	}
	return nil
}
