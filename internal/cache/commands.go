package cache

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// These are the only commands that the shop sends. Each adds the shop's prefix to its key, and none
// can make a key without a lifetime. A missing key reads as "", not as an error.

// Entry is a key to be set.
type Entry struct {
	Key, Value string
	TTL        time.Duration // whole seconds
}

// Get reads a key, with GET.
func (s *Session) Get(ctx context.Context, key string) (string, error) {
	return s.text(ctx, "get", s.key(key))
}

// Take reads and deletes a key in one step, with GETDEL. Of all who try at once, only one gets the value.
func (s *Session) Take(ctx context.Context, key string) (string, error) {
	return s.text(ctx, "getdel", s.key(key))
}

// Set writes a key, with SET.
func (s *Session) Set(ctx context.Context, e Entry) error { return s.exchange(ctx, s.set(ctx, e)) }

// Claim takes a lock: it writes a key only if the key is missing, with SET NX GET. It returns the
// value that was there already, or "" if it wrote the key.
func (s *Session) Claim(ctx context.Context, e Entry) (string, error) {
	holder, err := s.text(ctx, "set", s.key(e.Key), e.Value, "nx", "get", "ex", int64(e.TTL.Seconds()))
	if !errors.Is(err, ErrSkipped) {
		s.claimed = true // Even after a timeout, Redis may have written the key.
	}
	return holder, err
}

// Delete removes a key, with DEL.
func (s *Session) Delete(ctx context.Context, key string) error {
	return s.exchange(ctx, redis.NewIntCmd(ctx, "del", s.key(key)))
}

// Release writes the given entries and then frees a lock, in one round trip. It deletes the lock only
// if it still has the claim's value, because the lock may have expired and gone to someone else.
//
// Once a claim has been sent, the release is sent too, even if the session has given up on Redis. A
// lock that stayed behind would make the next request wait for nothing.
func (s *Session) Release(ctx context.Context, claim Entry, first ...Entry) error {
	cmds := make([]redis.Cmder, 0, len(first)+1)
	for _, e := range first {
		cmds = append(cmds, s.set(ctx, e))
	}
	cmds = append(cmds, s.deleteIfEqual(ctx, claim))
	if s.claimed {
		return s.send(ctx, cmds)
	}
	return s.exchange(ctx, cmds...)
}

// deleteIfEqual needs a script on Redis 7. The embedded Redis runs scripts slowly, but has DELEX.
func (s *Session) deleteIfEqual(ctx context.Context, e Entry) redis.Cmder {
	if s.client.embedded {
		return redis.NewIntCmd(ctx, "delex", s.key(e.Key), "ifeq", e.Value)
	}
	const script = "if redis.call('get',KEYS[1])==ARGV[1] then return redis.call('del',KEYS[1]) end return 0"
	return redis.NewIntCmd(ctx, "eval", script, 1, s.key(e.Key), e.Value)
}

func (s *Session) key(key string) string { return s.client.opts.Prefix + key }

func (s *Session) set(ctx context.Context, e Entry) redis.Cmder {
	return redis.NewStatusCmd(ctx, "set", s.key(e.Key), e.Value, "ex", int64(e.TTL.Seconds()))
}

// text sends one command whose reply is a string.
func (s *Session) text(ctx context.Context, args ...any) (string, error) {
	cmd := redis.NewStringCmd(ctx, args...)
	if err := s.exchange(ctx, cmd); err != nil {
		return "", err
	}
	return cmd.Val(), nil
}
