package throwaway

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/clock"
	"oneorder/internal/faults"
)

// redisKeys remembers the keys that one shop has set. The Redis may be shared with other shops, real
// ones too, so the lab lists and deletes only these keys, and never sends SCAN or FLUSH.
type redisKeys struct {
	redis  redis.UniversalClient
	prefix string
	clock  clock.Clock

	mu        sync.Mutex
	deadlines map[string]time.Time // by the shop's clock
	locks     map[string]bool      // the keys that were claimed with SET NX
}

// remember is given commands that have run. It skips a SET NX that found its key taken: with GET,
// the one that sets the key is the one that returns redis.Nil.
func (k *redisKeys) remember(cmds []redis.Cmder) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, cmd := range cmds {
		if cmd.Name() == "set" && (!faults.TakesLock(cmd) || cmd.Err() != nil) {
			key := fmt.Sprint(cmd.Args()[1])
			k.deadlines[key] = k.clock.Now().Add(lifetime(cmd))
			k.locks[key] = faults.TakesLock(cmd)
		}
	}
}

// lifetime reads a SET, which always ends in "EX seconds".
func lifetime(set redis.Cmder) time.Duration {
	args := set.Args()
	seconds, _ := args[len(args)-1].(int64)
	return time.Duration(seconds) * time.Second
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
	ctx := context.Background()
	var keys []string
	_, err := k.redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for key, deadline := range k.deadlines {
			if doomed(key, deadline) {
				pipe.Del(ctx, key)
				keys = append(keys, key)
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoRedis, err) // the keys may still be there, so they stay known for the next try
	}
	for _, key := range keys {
		delete(k.deadlines, key)
		delete(k.locks, key)
	}
	return nil
}

// Keys lists those that exist now, shortened.
func (k *redisKeys) Keys() (keys []string, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	ctx, names := context.Background(), slices.Sorted(maps.Keys(k.deadlines))
	replies, err := k.redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, name := range names {
			pipe.Exists(ctx, name)
		}
		return nil
	})
	for i, reply := range replies {
		if reply.(*redis.IntCmd).Val() > 0 {
			keys = append(keys, k.short(names[i]))
		}
	}
	return keys, err
}
