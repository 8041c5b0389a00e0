package cache

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests run on synctest's clock, so their times are exact whatever the machine is doing.

// network is the way to an embedded Redis, with a round trip that a test can change.
type network struct{ roundTrip atomic.Int64 }

func (n *network) set(roundTrip time.Duration) { n.roundTrip.Store(int64(roundTrip)) }

// slowConn runs commands at once and delays their replies, so a command that times out has still been run.
type slowConn struct {
	net.Conn
	network       *network
	due, deadline time.Time
}

func (c *slowConn) SetReadDeadline(deadline time.Time) error {
	c.deadline = deadline
	return nil
}

func (c *slowConn) Write(p []byte) (int, error) {
	c.due = time.Now().Add(time.Duration(c.network.roundTrip.Load()))
	return c.Conn.Write(p)
}

func (c *slowConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if c.due.After(c.deadline) {
		time.Sleep(time.Until(c.deadline))
		return 0, os.ErrDeadlineExceeded
	}
	time.Sleep(time.Until(c.due))
	return n, err
}

// distantClient has the default patience. It also returns a way to look into Redis without delay.
func distantClient(t *testing.T, roundTrip time.Duration) (*Client, *network, redis.UniversalClient) {
	embedded, way := NewEmbedded(time.Now, 1000), new(network)
	way.set(roundTrip)
	server := &Server{embedded: true, connect: func() Connection {
		return goRedis{embedded: true, client: redis.NewClient(&redis.Options{MaxRetries: -1, ContextTimeoutEnabled: true, Protocol: 2, DisableIdentity: true,
			Dialer: func(context.Context, string, string) (net.Conn, error) {
				return &slowConn{Conn: embedded.dial(), network: way}, nil
			}})}
	}}
	client, direct := server.Client(Options{Log: slog.New(slog.DiscardHandler)}), embedded.Client()
	t.Cleanup(func() { _, _ = client.Close(), direct.Close() })
	return client, way, direct
}

// checkout sends the longest run of commands that an order without a wait for the lock needs.
func checkout(ctx context.Context, client *Client, name string) (took time.Duration, err error) {
	start, session, lock := time.Now(), client.Session(), Entry{"lock:" + name, "mine", time.Minute}
	_, _ = session.Take(ctx, "id:"+name)
	_, _ = session.Get(ctx, "receipt:"+name)
	_, err = session.Claim(ctx, lock)
	_ = session.Release(ctx, lock, Entry{"receipt:" + name, "order", time.Minute})
	return time.Since(start), err
}

// overlapping runs twenty checkouts that begin 10 ms apart.
func overlapping(t *testing.T, client *Client, check func(took time.Duration, err error)) {
	var requests sync.WaitGroup
	for name := 'a'; name < 'a'+20; name++ {
		requests.Go(func() { check(checkout(t.Context(), client, string(name))) })
		time.Sleep(10 * time.Millisecond)
	}
	requests.Wait()
}

func TestAHungRedisCostsARequestLittleAndIsThenLeftOutUntilItAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, way, _ := distantClient(t, time.Hour)
		overlapping(t, client, func(took time.Duration, err error) {
			assert.Error(t, err)
			assert.LessOrEqual(t, took, 125*time.Millisecond)
		})
		time.Sleep(time.Minute)
		took, err := checkout(t.Context(), client, "late")
		assert.ErrorIs(t, err, ErrSkipped)
		assert.Zero(t, took)
		assert.False(t, client.Up())

		way.set(0)
		time.Sleep(connectTimeout + checkInterval)
		assert.True(t, client.Up())
		_, err = checkout(t.Context(), client, "later")
		assert.NoError(t, err)
	})
}

// lacking is a Redis that refuses one kind of command, as Redis 6 refuses a Claim.
type lacking struct {
	Connection
	op Op
}

func (l lacking) Send(ctx context.Context, cmds ...*Command) error {
	_ = l.Connection.Send(ctx, cmds...)
	for _, cmd := range cmds {
		if cmd.Op == l.op {
			cmd.Err = errors.New("ERR syntax error")
		}
	}
	return firstError(cmds)
}

func TestARedisThatLacksOneOfTheCheckoutsCommandsIsLeftOutFromTheStart(t *testing.T) {
	embedded, err := Open("")
	require.NoError(t, err)
	for op, usable := range map[Op]bool{Get: false, Take: false, Set: false, Claim: false, Release: false, Exists: true} {
		server := &Server{connect: func() Connection { return lacking{embedded.connect(), op} }}
		client := server.Client(Options{Log: slog.New(slog.DiscardHandler), Patience: time.Minute})
		assert.Equal(t, usable, client.Up(), op)
		require.NoError(t, client.Close())
	}
}

func TestABusyShopUsesARedis45MillisecondsAwayForEveryStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, _, direct := distantClient(t, 45*time.Millisecond)
		_, _ = checkout(t.Context(), client, "warm-up")
		overlapping(t, client, func(_ time.Duration, err error) { assert.NoError(t, err) })
		assert.Len(t, direct.Keys(t.Context(), "receipt:?").Val(), 20)
		assert.Empty(t, direct.Keys(t.Context(), "lock:*").Val())
	})
}

func TestNoSlownessCostsMoreThanThePatienceOrStrandsALock(t *testing.T) {
	for roundTrip := 4 * time.Millisecond; roundTrip < 140*time.Millisecond; roundTrip += 10 * time.Millisecond {
		synctest.Test(t, func(t *testing.T) {
			client, way, direct := distantClient(t, 0)
			_, _ = checkout(t.Context(), client, "warm-up")
			way.set(roundTrip)

			start, session, lock := time.Now(), client.Session(), Entry{"lock", "mine", time.Minute}
			for range 100 {
				_, _ = session.Claim(t.Context(), lock)
			}
			require.Equal(t, "mine", direct.Get(t.Context(), "lock").Val())
			way.set(min(roundTrip, 60*time.Millisecond)) // After a timeout, the release needs a new connection.
			assert.NoError(t, session.Release(t.Context(), lock), roundTrip)
			assert.Zero(t, direct.Exists(t.Context(), "lock").Val(), roundTrip)
			assert.LessOrEqual(t, time.Since(start), 500*time.Millisecond, roundTrip)
		})
	}
}
