package cache

import "time"

// Op is a kind of command. These are all that the shop and its lab send.
type Op int

// The kinds of command.
const (
	Get     Op = iota // GET
	Take              // GETDEL
	Set               // SET with EX
	Claim             // SET with NX, GET and EX
	Delete            // DEL
	Release           // delete the key if it has the given value
	Exists            // EXISTS
)

// Entry is a key, with a value and a lifetime if the command needs them.
type Entry struct {
	Key, Value string
	TTL        time.Duration // whole seconds
}

// Command is one command for Redis and, once it has been sent, its reply.
type Command struct {
	Op    Op
	Entry // Its key has the shop's prefix.

	Reply   string // A number is given in digits.
	Missing bool   // Redis answered nil, because the key did not exist. A Claim then has the lock.
	Err     error
}

// words returns a command as Redis gets it.
func (c *Command) words(embedded bool) []any {
	seconds := int64(c.TTL.Seconds())
	switch c.Op {
	case Get:
		return []any{"get", c.Key}
	case Take:
		return []any{"getdel", c.Key}
	case Set:
		return []any{"set", c.Key, c.Value, "ex", seconds}
	case Claim:
		return []any{"set", c.Key, c.Value, "nx", "get", "ex", seconds}
	case Delete:
		return []any{"del", c.Key}
	case Exists:
		return []any{"exists", c.Key}
	default: // Release needs a script on Redis 7. The embedded Redis runs scripts slowly, but has DELEX.
		if embedded {
			return []any{"delex", c.Key, "ifeq", c.Value}
		}
		const script = "if redis.call('get',KEYS[1])==ARGV[1] then return redis.call('del',KEYS[1]) end return 0"
		return []any{"eval", script, 1, c.Key, c.Value}
	}
}

// Words returns a command as this server gets it.
func (s *Server) Words(c *Command) []any { return c.words(s.embedded) }
