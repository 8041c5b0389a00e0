package similar

import (
	"slices"
	"strings"

	"oneorder/internal/input"
)

// address is an address taken apart. "Flat 2, 12 N Old Kent Rd, London" has the words old, kent and
// london, of which the first two are the street; the numbers 2 (a flat) and 12; one kind of street; and
// one direction.
type address struct {
	country, postcode string
	words             []string
	street            wordSet
	numbers           []number
	kinds, directions meanings
	regions           regions // only of an address in Chinese characters
}

// number is a number or a letter that picks one door among many.
type number struct {
	text  string
	label label
}

// house returns the first number that is not known to be something else, or nothing.
func (a *address) house() string {
	for _, n := range a.numbers {
		if n.label == unlabelled {
			return n.text
		}
	}
	return ""
}

// apostrophes drops the French article in "rue de l'Église", and closes up "St John's".
var apostrophes = strings.NewReplacer(" l'", " ", " d'", " ", "'", "")

func readAddress(country, typed, postcode string) address {
	text := withArabicNumerals(input.Bare(typed))
	if strings.Contains(text, "'") {
		text = apostrophes.Replace(text)
	}
	tokens := appendTokens(make([]token, 0, 16), text)
	r := addressReader{country: country, words: make([]string, 0, 4), numbers: make([]number, 0, 4)}
	if strings.Trim(postcode, "0") != "" { // zeros only get past a form
		r.postcode = input.LoosePostcode(postcode)
	}
	for len(tokens) > 0 {
		tokens = tokens[r.read(tokens):]
	}
	r.endRun(false)
	return r.address
}

// addressReader goes through an address from left to right.
type addressReader struct {
	address
	label       label   // that the next number gets, after a word such as "flat"
	afterNumber bool    // the last token was a number
	run         wordSet // the words since the last comma, number or kind of street
	afterKind   bool    // the run began with a kind of street, as in "rue Victor Hugo"
	streetKnown bool    // the street is more than a guess
}

// read takes in the first token, and returns how many it has used.
func (r *addressReader) read(tokens []token) (used int) {
	t, next := tokens[0], token{}
	if len(tokens) > 1 && !tokens[1].newPart {
		next = tokens[1]
	}
	if t.newPart {
		r.endRun(false)
		r.label = unlabelled
	}
	afterNumber := r.afterNumber && !t.newPart
	r.afterNumber = false
	switch {
	case t.class == dense:
		r.readChinese(t.text, afterNumber)
	case t.class == digits && (next.glued && ordinalEndings[next.text] || next.text == "th"):
		return 2 + r.readOrdinal(withoutLeadingZeros(t.text), tokens[2:])
	case t.class == digits && r.namesStreet(next):
		r.addWord(withoutLeadingZeros(t.text))
	case t.class == digits:
		r.addNumber(withoutLeadingZeros(t.text))
	case isOneLetter(t.text) && r.picksDoor(t, next, afterNumber):
		r.addLetter(t.text, next)
	case vocabulary[t.text].role == ordinal:
		return 1 + r.readOrdinal(vocabulary[t.text].word, tokens[1:])
	default:
		r.readWord(t.text, next)
	}
	return 1
}

// namesStreet reports whether a number is the "69" of "328 W 69 St".
func (r *addressReader) namesStreet(next token) bool {
	return len(r.words) == 0 && r.directions != 0 && r.house() != "" && vocabulary[next.text].role == kind
}

// picksDoor reports whether a letter is that of "Flat B", "12b", "12 B", "B12" or "B座".
func (r *addressReader) picksDoor(t, next token, afterNumber bool) bool {
	return r.label != unlabelled || next.glued || afterNumber && (t.glued || vocabulary[t.text].role != direction)
}

// readOrdinal tells "2nd floor" from "2nd Avenue", and returns how many of the tokens after it it has used.
func (r *addressReader) readOrdinal(text string, after []token) (used int) {
	if len(after) > 0 && !after[0].newPart && vocabulary[after[0].text].role == labelling {
		r.label, used = vocabulary[after[0].text].label, 1
	}
	if r.label != unlabelled || r.street != 0 && r.house() != "" {
		r.addNumber(text)
	} else {
		r.addWord(text)
	}
	return used
}

func (r *addressReader) readWord(word string, next token) {
	term, known := vocabulary[word]
	r.label = unlabelled
	switch {
	case !known:
		stem, ending := cutStreetEnding(word)
		r.addWord(stem)
		if ending != "" {
			r.readWord(ending, token{})
		}
	case term.role == labelling:
		r.label = term.label
	case term.role == abbreviation, r.isStreetName(term, word, next):
		r.addWord(term.word)
	case term.role == direction:
		r.directions |= term.meaning
	case term.role == kind:
		r.kinds |= term.meaning
		leads := r.run == 0
		r.endRun(true)
		r.afterKind = leads
	}
}

// isStreetName reports whether a word of the vocabulary is the name itself, as in "North Road" or "Court Road".
func (r *addressReader) isStreetName(t term, word string, next token) bool {
	return r.run == 0 && (t.role == direction || t.role == kind && len(word) > 3) && vocabulary[next.text].role == kind
}

func (r *addressReader) addWord(word string) {
	i := slices.Index(r.words, word)
	if i < 0 && len(r.words) < maxTokens {
		i, r.words = len(r.words), append(r.words, word)
	}
	if i >= 0 {
		r.run |= 1 << i
	}
}

func (r *addressReader) addNumber(text string) {
	r.endRun(false)
	r.numbers = append(r.numbers, number{text, r.label})
	r.label, r.afterNumber = unlabelled, true
}

func (r *addressReader) addLetter(text string, next token) {
	label := r.label
	r.label = letter
	r.addNumber(text)
	if next.glued { // "Flat B12" labels the 12
		r.label = label
	}
}

// endRun looks for the street. It is the first run of words, unless a later one follows the house
// number and has a kind of street at one end, as in "Rose Cottage, 1 High Street".
func (r *addressReader) endRun(atKind bool) {
	if r.run != 0 && !r.streetKnown {
		r.streetKnown = (atKind || r.afterKind) && r.house() != ""
		if r.streetKnown || r.street == 0 {
			r.street = r.run
		}
	}
	r.run, r.afterKind = 0, false
}
