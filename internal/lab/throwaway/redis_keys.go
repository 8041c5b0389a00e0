package throwaway

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"oneorder/internal/cache"
	"oneorder/internal/clock"
)

// redisKeys remembers the keys that one shop has set. The Redis may be shared with other shops, real
// ones too, so the lab lists and deletes only these keys, and never sends SCAN or FLUSH.
type redisKeys struct {
	server *cache.Server
	redis  cache.Connection
	prefix string
	clock  clock.Clock

	mu        sync.Mutex
	deadlines map[string]time.Time // by the shop's clock
	locks     map[string]bool      // the keys that were claimed with SET NX
}

// remember is given commands that have been sent. It skips a claim that found its key taken. A
// command that failed may still have set its key.
func (k *redisKeys) remember(cmds []*cache.Command) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, cmd := range cmds {
		if cmd.Op == cache.Set || cmd.Op == cache.Claim && (cmd.Missing || cmd.Err != nil) {
			k.deadlines[cmd.Key] = k.clock.Now().Add(cmd.TTL.Truncate(time.Second))
			k.locks[cmd.Key] = cmd.Op == cache.Claim
		}
	}
}

// DropKeys deletes the keys whose names start with this text; "" stands for all.
func (k *redisKeys) DropKeys(start string) error {
	return k.delete(func(key string, _ time.Time) bool { return strings.HasPrefix(key, k.prefix+start) })
}

// DropLocks deletes the locks, whatever their names are.
func (k *redisKeys) DropLocks() error {
	return k.delete(func(key string, _ time.Time) bool { return k.locks[key] })
}

// ExpireKeys deletes the keys that are due by the shop's clock. Redis cannot know that it has jumped.
func (k *redisKeys) ExpireKeys() error {
	return k.delete(func(_ string, deadline time.Time) bool { return !k.clock.Now().Before(deadline) })
}

func (k *redisKeys) delete(doomed func(key string, deadline time.Time) bool) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	var cmds []*cache.Command
	for key, deadline := range k.deadlines {
		if doomed(key, deadline) {
			cmds = append(cmds, &cache.Command{Op: cache.Delete, Key: key})
		}
	}
	if err := k.redis.Send(context.Background(), cmds...); err != nil {
		return fmt.Errorf("%w: %w", ErrNoRedis, err) // the keys may still be there, so they stay known for the next try
	}
	for _, cmd := range cmds {
		delete(k.deadlines, cmd.Key)
		delete(k.locks, cmd.Key)
	}
	return nil
}

// Keys lists those that exist now, shortened.
func (k *redisKeys) Keys() (keys []string, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	var cmds []*cache.Command
	for _, key := range slices.Sorted(maps.Keys(k.deadlines)) {
		cmds = append(cmds, &cache.Command{Op: cache.Exists, Key: key})
	}
	err = k.redis.Send(context.Background(), cmds...)
	for _, cmd := range cmds {
		if cmd.Reply == "1" {
			keys = append(keys, k.short(cmd.Key))
		}
	}
	return keys, err
}
