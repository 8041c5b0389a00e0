package throwaway

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"oneorder/internal/cache"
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
func (k *redisKeys) KeyOf(cmd *cache.Command) string { return k.short(cmd.Key) }

// Describe writes a command and its reply as redis-cli would, but shorter.
func (k *redisKeys) Describe(cmd *cache.Command) (command, reply string) {
	var words []string
	for i, arg := range k.server.Words(cmd) {
		word := k.short(fmt.Sprint(arg))
		if i == 0 || slices.Contains([]string{"nx", "get", "ex", "ifeq"}, word) {
			word = strings.ToUpper(word)
		}
		words = append(words, word)
	}
	if words[0] == "EVAL" {
		words[1] = `"if GET == value then DEL"`
	}
	if cmd.Missing {
		return strings.Join(words, " "), "(nil)"
	}
	return strings.Join(words, " "), k.short(cmd.Reply)
}
