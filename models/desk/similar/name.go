package similar

import (
	"slices"
	"strings"

	"oneorder/internal/input"
)

// name is a person's or a firm's name.
type name struct {
	words   []string // each once, without titles
	numbers string   // "Customer 17" is not "Customer 18"
	firm    bool     // it has a word such as "Ltd" or "School"
}

func readName(typed string) (n name) {
	text := strings.ReplaceAll(input.Bare(typed), "'", "")
	// Chinese marketplaces add a parcel's code to the name, as in "张三[7839]".
	if before, _, found := strings.Cut(text, "["); found && classOfWord(before) == dense {
		text = before
	}
	tokens := appendTokens(make([]token, 0, 8), text)
	n.words = make([]string, 0, len(tokens))
	for i, t := range tokens {
		switch {
		case t.class == digits:
			n.numbers += t.text + " "
		case t.class == dense && i > 0 && tokens[i-1].class == dense: // "张 三" is one word
			n.words[len(n.words)-1] += t.text
		case i == 0 && len(tokens) > 2 && titles[t.text]: // "Mr Smith" keeps his, which is all that tells him from Mrs Smith
		case t.class == dense || !slices.Contains(n.words, t.text):
			n.words = append(n.words, t.text)
			n.firm = n.firm || firmWords[t.text]
		}
	}
	if len(n.words) == 1 {
		n.words[0] = withoutChineseTitle(n.words[0])
	}
	return n
}

func (n *name) isFull() bool { return n.fullWords() >= 2 }

// fullWords counts the words that are more than an initial.
func (n *name) fullWords() (count int) {
	for _, word := range n.words {
		if !isOneLetter(word) {
			count++
		}
	}
	return count
}

func compareNames(a, b *name) Likeness {
	firms := a.firm || b.firm
	// A firm's name may come with or without the number of a branch.
	if a.numbers != b.numbers && (!firms || a.numbers != "" && b.numbers != "") {
		return Unlike
	}
	left, right := align(a.words, b.words)
	if left.missing() == 0 && right.missing() == 0 && a.numbers == b.numbers && len(a.words)+len(a.numbers) > 0 {
		return Same
	}
	alignLoosely(&left, &right, sameNameWord)
	if firms && sameFirm(&left, &right) {
		return Similar
	}
	if !distinctive(&left) || !distinctive(&right) {
		return Unlike
	}
	pairWords(&left, &right, initialOf)
	if left.missing() == 0 || right.missing() == 0 {
		return Similar
	}
	return Unlike
}

// sameFirm asks less than is asked of people, who may share all but one word with a relative. A firm's
// name varies in what it adds: its owner, its branch, its legal form.
func sameFirm(a, b *side) bool {
	own := func(s *side) (found, missing int) {
		for i, word := range s.words {
			if !firmWords[word] && vocabulary[word].role != filler && !isOneLetter(word) {
				found, missing = found+count(s.found.has(i)), missing+count(!s.found.has(i))
			}
		}
		return found, missing
	}
	foundA, missingA := own(a)
	foundB, missingB := own(b)
	shared := min(foundA, foundB)
	return shared >= 2 || shared == 1 && min(missingA, missingB) == 0
}

// distinctive reports whether the words that were found say enough. "Li" alone is part of too many names.
func distinctive(s *side) bool {
	bytes := 0 // so two Chinese characters are enough, and one is not
	for i, word := range s.words {
		if s.found.has(i) {
			bytes += len(word)
		}
	}
	return bytes >= 4
}

func sameNameWord(x, y string) bool {
	return shortened(x, y) || mistyped(x, y) && !feminineOf(x, y) && !feminineOf(y, x)
}

// feminineOf reports whether x is y with an "a" at its end. That tells a sister from her brother in many
// languages: Maria and Mario, Paula and Paul.
func feminineOf(x, y string) bool {
	stem, found := strings.CutSuffix(x, "a")
	return found && (y == stem || y == stem+"o" || y == stem+"e")
}

func initialOf(x, y string) bool {
	return isOneLetter(x) && strings.HasPrefix(y, x) || isOneLetter(y) && strings.HasPrefix(x, y)
}
