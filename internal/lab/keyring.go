package lab

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"oneorder/internal/clock"
)

// keyring knows the keys that one sandbox has set. So the lab can list, expire and empty them on a
// Redis that others share, with no SCAN and no FLUSH.
type keyring struct {
	redis  redis.UniversalClient
	prefix string
	clock  clock.Clock

	mu        sync.Mutex
	deadlines map[string]time.Time // by the sandbox's clock
}

func (k *keyring) note(cmds []redis.Cmder) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, cmd := range cmds {
		if args := cmd.Args(); cmd.Name() == "set" && (!claims(cmd) || cmd.Err() != nil) { // a claim that wins answers nil
			seconds, _ := args[len(args)-1].(int64)
			k.deadlines[fmt.Sprint(args[1])] = k.clock.Now().Add(time.Duration(seconds) * time.Second)
		}
	}
}

func claims(cmd redis.Cmder) bool { return slices.Contains(cmd.Args(), "nx") }

// drop deletes the keys whose names start so.
func (k *keyring) drop(start string) error {
	return k.delete(func(key string, _ time.Time) bool { return strings.HasPrefix(key, k.prefix+start) })
}

// expire deletes the keys that a jump of the clock has outlived.
func (k *keyring) expire() error {
	return k.delete(func(_ string, deadline time.Time) bool { return !k.clock.Now().Before(deadline) })
}

func (k *keyring) delete(doomed func(key string, deadline time.Time) bool) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	ctx := context.Background()
	_, err := k.redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for key, deadline := range k.deadlines {
			if doomed(key, deadline) {
				pipe.Del(ctx, key)
				delete(k.deadlines, key)
			}
		}
		return nil
	})
	return err
}

// list asks Redis which of the keys exist.
func (k *keyring) list() (keys []string, err error) {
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

// A run of 12 or more letters and digits is random. The textbook's hash has at most 10, and stays whole.
var random = regexp.MustCompile(`\b\w{8,}(\w{4})\b`)

func abbreviate(text string) string { return random.ReplaceAllString(text, "$1") }

func (k *keyring) short(text string) string {
	if first, _, cut := strings.Cut(text, " "); cut { // a receipt, or a script
		return first + " …"
	}
	return abbreviate(strings.TrimPrefix(text, k.prefix))
}

// describe writes a command and its reply as redis-cli would, but shorter.
func (k *keyring) describe(cmd redis.Cmder) (command, reply string) {
	words := make([]string, len(cmd.Args()))
	for i, arg := range cmd.Args() {
		if words[i] = k.short(fmt.Sprint(arg)); i == 0 || slices.Contains([]string{"nx", "get", "ex", "ifeq"}, words[i]) {
			words[i] = strings.ToUpper(words[i])
		}
	}
	if cmd.Name() == "eval" {
		words[1] = `"if GET == value then DEL"`
	}
	switch typed := cmd.(type) {
	case *redis.StringCmd:
		reply = k.short(typed.Val())
	case *redis.StatusCmd:
		reply = typed.Val()
	case *redis.IntCmd:
		reply = fmt.Sprint(typed.Val())
	}
	if errors.Is(cmd.Err(), redis.Nil) {
		reply = "(nil)"
	}
	return strings.Join(words, " "), reply
}
