package throwaway

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

// random matches 12 or more letters and digits. The textbook's hash has at most 10, so it stays whole.
var random = regexp.MustCompile(`\b\w{8,}(\w{4})\b`)

// Abbreviate cuts each random value in a text to its last four characters.
func Abbreviate(text string) string { return random.ReplaceAllString(text, "$1") }

func (k *redisKeys) short(text string) string {
	if first, _, cut := strings.Cut(text, " "); cut { // only receipts and scripts have spaces
		return first + " …"
	}
	return Abbreviate(strings.TrimPrefix(text, k.prefix))
}

// KeyOf returns the key that a command works on, shortened.
func (k *redisKeys) KeyOf(cmd redis.Cmder) string {
	place := 1
	if cmd.Name() == "eval" { // the script and the number of keys come first
		place = 3
	}
	return k.short(fmt.Sprint(cmd.Args()[place]))
}

// Describe writes a command and its reply as redis-cli would, but shorter.
func (k *redisKeys) Describe(cmd redis.Cmder) (command, reply string) {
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
