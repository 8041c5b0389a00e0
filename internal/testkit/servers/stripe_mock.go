//go:build unix

package servers

import (
	"net"
	"syscall"
)

// StripeMock starts Stripe's own checker of requests, which keeps no state.
func (g *Group) StripeMock() (*Process, error) {
	address, _ := g.Address()
	secure, _ := g.Address() // by default it would take a port on every interface
	return g.start(&Process{
		Addr: address, quit: syscall.SIGKILL, command: []string{"stripe-mock", "-http-addr", address, "-https-addr", secure},
		ready: func() error {
			conn, err := net.Dial("tcp", address)
			if err != nil {
				return err
			}
			return conn.Close()
		},
	})
}
