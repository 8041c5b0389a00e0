//go:build integration

package shoptest

import (
	"log"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/servers"
)

var group = sync.OnceValues(servers.NewGroup)

// Main is for TestMain. It stops the servers that the package's tests shared.
func Main(m *testing.M) {
	g, err := group()
	if err != nil {
		log.Fatal(err)
	}
	defer g.Close()
	m.Run()
}

var installed = sync.OnceValues(func() (Backend, error) {
	g, _ := group() // Main has checked it
	redis, err := g.Redis()
	if err != nil {
		return Backend{}, err
	}
	pg, err := g.Postgres("fsync=off", "max_connections=300")
	if err != nil {
		return Backend{}, err
	}
	return Backend{"postgres+redis", redis.URL, pg.NewDatabase}, nil
})

// Installed is PostgreSQL with a real Redis, both started by this package's tests.
func Installed(t *testing.T) Backend {
	backend, err := installed()
	require.NoError(t, err)
	return backend
}

func backends(t *testing.T) []Backend { return []Backend{Embedded(), Installed(t)} }
