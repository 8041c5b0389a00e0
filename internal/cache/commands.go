package cache

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// Each key gets the shop's prefix, and none can be made without a lifetime.
// A missing key reads as "", not as an error.

// Entry is a key to be set.
type Entry struct {
	Key, Value string
	TTL        time.Duration // whole seconds
}

// Get is GET.
func (s *Session) Get(ctx context.Context, key string) (string, error) {
	return s.text(ctx, "get", s.key(key))
}

// Take is GETDEL: of all who try at once, one gets the value.
func (s *Session) Take(ctx context.Context, key string) (string, error) {
	return s.text(ctx, "getdel", s.key(key))
}

// Set is SET.
func (s *Session) Set(ctx context.Context, e Entry) error { return s.exchange(ctx, s.set(ctx, e)) }

// Claim is SET NX GET. It returns the value that was there already, or "" if it set the key.
func (s *Session) Claim(ctx context.Context, e Entry) (string, error) {
	return s.text(ctx, "set", s.key(e.Key), e.Value, "nx", "get", "ex", int64(e.TTL.Seconds()))
}

// Delete is DEL.
func (s *Session) Delete(ctx context.Context, key string) error {
	return s.exchange(ctx, redis.NewIntCmd(ctx, "del", s.key(key)))
}

// Release sets the given entries, then deletes a claimed key if it still has the claim's value,
// all in one round trip.
func (s *Session) Release(ctx context.Context, claim Entry, first ...Entry) error {
	cmds := make([]redis.Cmder, 0, len(first)+1)
	for _, e := range first {
		cmds = append(cmds, s.set(ctx, e))
	}
	// Redis 7 needs a script for this. The embedded Redis runs scripts slowly, and has DELEX.
	const script = "if redis.call('get',KEYS[1])==ARGV[1] then return redis.call('del',KEYS[1]) end return 0"
	args := []any{"eval", script, 1, s.key(claim.Key), claim.Value}
	if s.client.delex {
		args = []any{"delex", args[3], "ifeq", args[4]}
	}
	return s.exchange(ctx, append(cmds, redis.NewIntCmd(ctx, args...))...)
}

func (s *Session) key(key string) string { return s.client.opts.Prefix + key }

func (s *Session) set(ctx context.Context, e Entry) redis.Cmder {
	return redis.NewStatusCmd(ctx, "set", s.key(e.Key), e.Value, "ex", int64(e.TTL.Seconds()))
}

func (s *Session) text(ctx context.Context, args ...any) (string, error) {
	cmd := redis.NewStringCmd(ctx, args...)
	if err := s.exchange(ctx, cmd); err != nil {
		return "", err
	}
	return cmd.Val(), nil
}
