package cache

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// Connection sends commands as they are, with no prefix and no limit on waiting but the context's.
//
// It hides go-redis's types from other packages. A package that can reach them compiles their
// generic code again, which adds over a second for each package to every rebuild.
type Connection interface {
	// Send makes one round trip, and fills in each command's reply or error. It returns the first error.
	Send(ctx context.Context, cmds ...*Command) error
	// Ping opens the connections that Send will use, and reports whether Redis answers. In a cluster, every master must.
	Ping(ctx context.Context) error
	Close() error
}

// Connect returns a new connection, which the caller closes.
func (s *Server) Connect() Connection { return s.connect() }

// Direct returns a plain go-redis client, with which tests look into Redis. The caller closes it.
func Direct(s *Server) redis.UniversalClient { return s.connect().(goRedis).client }

type goRedis struct {
	client   redis.UniversalClient
	embedded bool
}

func (r goRedis) Send(ctx context.Context, cmds ...*Command) error {
	pipe, sent := r.client.Pipeline(), make([]*redis.StringCmd, len(cmds))
	for i, cmd := range cmds {
		sent[i] = redis.NewStringCmd(ctx, cmd.words(r.embedded)...)
		_ = pipe.Process(ctx, sent[i]) // This only queues it.
	}
	_, _ = pipe.Exec(ctx) // Each command keeps its own error.
	for i, cmd := range cmds {
		cmd.Reply, cmd.Err = sent[i].Result()
		if cmd.Missing = errors.Is(cmd.Err, redis.Nil); cmd.Missing {
			cmd.Err = nil
		}
	}
	return firstError(cmds)
}

func firstError(cmds []*Command) error {
	for _, cmd := range cmds {
		if cmd.Err != nil {
			return cmd.Err
		}
	}
	return nil
}

func (r goRedis) Ping(ctx context.Context) error {
	if cluster, ok := r.client.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, func(ctx context.Context, master *redis.Client) error { return ping(ctx, master) })
	}
	return ping(ctx, r.client)
}

// ping uses a pipeline, as Send does, so that it opens the same connection.
func ping(ctx context.Context, client redis.Cmdable) error {
	_, err := client.Pipelined(ctx, func(pipe redis.Pipeliner) error { return pipe.Ping(ctx).Err() })
	return err
}

func (r goRedis) Close() error { return r.client.Close() }
