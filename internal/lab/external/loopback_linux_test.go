package external

import (
	"net"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestADialOutlastsAFullBacklog(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer listener.Close()
	socket, err := listener.SyscallConn()
	require.NoError(t, err)
	require.NoError(t, socket.Control(func(fd uintptr) { err = syscall.Listen(int(fd), 0) })) // room for one
	require.NoError(t, err)
	time.AfterFunc(3*redialAfter, func() {
		if conn, err := listener.Accept(); err == nil {
			_ = conn.Close()
		}
	})
	for range 2 {
		conn, err := dial(t.Context(), "tcp", listener.Addr().String())
		require.NoError(t, err)
		require.NoError(t, conn.Close())
	}
}
