package external

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// secrets masks tokens and cookies in all that check repeats of a shop. It knows them in three ways:
// it has seen them in a flag, a cookie or a hidden field; they follow a telling name; they look random.
type secrets struct {
	mu     sync.Mutex
	values []string
}

const (
	shortestSecret = 3
	shortestUnique = 6 // a shorter value may by chance be part of a number or a word

	masked      = "***"
	secretWords = `(?:passw|passph|pwd|secret|token|csrf|xsrf|nonce|session|cookie|authoriz|authent|credential|signature|key|card|cvv|cvc|otp)`
)

var (
	secretName  = regexp.MustCompile(`(?i)` + secretWords + `|^(?:pass|pin|auth|sid|sig)$`)
	namedSecret = regexp.MustCompile(`(?i)(` + secretWords + `[\w-]*(?:"\s*:\s*"|=))[^\s"&;]+|(\bBearer\s+)[^\s"]+|(://)[^\s/@]+(@)`)
	longWord    = regexp.MustCompile(`[\w+=%-]{20,}`)
)

// add ignores a value that is too short to be a secret, such as the 1 of a flag.
func (s *secrets) add(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(value) >= shortestSecret && !slices.Contains(s.values, value) {
		s.values = append(s.values, value)
		slices.SortFunc(s.values, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // so that none hides part of another
	}
}

// addSeen adds a cookie or a hidden field. Many of those are plain words, such as "checkout".
func (s *secrets) addSeen(name, value string) {
	const longestWord = 12
	word := len(value) <= longestWord && !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLower(r) })
	if secretName.MatchString(name) || !word {
		s.add(value)
	}
}

// mask also makes the text one line, with no character that could steer a terminal.
func (s *secrets) mask(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range s.values {
		text = maskValue(text, value)
	}
	text = namedSecret.ReplaceAllString(text, "${1}${2}${3}"+masked+"${4}")
	text = longWord.ReplaceAllStringFunc(text, func(word string) string {
		if looksRandom(word) {
			return masked
		}
		return word
	})
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " ")
}

// maskValue masks a short value only where no letter or digit touches it.
func maskValue(text, value string) string {
	if len(value) >= shortestUnique {
		return strings.ReplaceAll(text, value, masked)
	}
	touches := func(at int) bool {
		return at >= 0 && at < len(text) && text[at] < utf8.RuneSelf && (unicode.IsLetter(rune(text[at])) || unicode.IsDigit(rune(text[at])))
	}
	var result strings.Builder
	for at := 0; at < len(text); {
		if strings.HasPrefix(text[at:], value) && !touches(at-1) && !touches(at+len(value)) {
			result.WriteString(masked)
			at += len(value)
		} else {
			result.WriteByte(text[at])
			at++
		}
	}
	return result.String()
}

func looksRandom(text string) bool {
	return slices.ContainsFunc(longWord.FindAllString(text, -1), func(word string) bool { return strings.ContainsAny(word, "0123456789") })
}

// mayHoldToken is for a URL.
func mayHoldToken(address string) bool {
	return looksRandom(address) || namedSecret.MatchString(address)
}

const excerptLength = 400

// beginning masks a text, and then cuts it short.
func (s *secrets) beginning(text string) string {
	text = s.mask(text)
	if runes := []rune(text); len(runes) > excerptLength {
		return string(runes[:excerptLength]) + "…"
	}
	return cmp.Or(text, "(nothing)")
}

// end is for the output of a command, whose error comes last.
func (s *secrets) end(text string) string {
	if runes := []rune(s.mask(text)); len(runes) > excerptLength {
		return "…" + string(runes[len(runes)-excerptLength:])
	}
	return s.beginning(text)
}
