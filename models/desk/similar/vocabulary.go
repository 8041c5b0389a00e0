package similar

import (
	"strconv"
	"strings"
)

// The words here are spelt as input.Bare leaves them. One table serves all languages, because the
// country does not say which language an address is in.

// In these lists, the words between two commas mean the same.
const (
	streetKinds = `street st str strasse straat strada gatan gata gade, road rd, avenue ave av avenida avda avinguda aven,
		boulevard blvd bd bld boul bl bulevar, drive dr drv, lane ln laan, court ct crt, crescent cres cr, close cl,
		place pl platz plaza pza plz piazza pzza plein praca plac, square sq, terrace ter terr tce, circuit cct, circle cir,
		highway hwy, parkway pkwy, parade pde, way wy weg vej vei veien vagen, gardens gdns, rue rua, calle carrer cll,
		via, viale vle, corso cso, chemin ch chem camino, route rte carretera ctra, allee aleja al, impasse imp,
		paseo pso, gasse, ulica ul улица ул, проспект пр, travessa trav`
	compass = `north n nord norte nth, south s sud sur sth, east e est este ost, west w ouest oeste,
		northeast ne, northwest nw, southeast se, southwest sw`
	abbreviations = `mount mt, fort ft, park pk, grove gr grv, centre center ctr, heights hts, upper upr, lower lwr, great gt,
		general gen gal gral, faubourg fbg, village vlg, house hse, izquierda izq izda, derecha dcha der`
	// Each ordinal's place in the list is its value.
	ordinals = `first premier premiere primero primera erste, second deuxieme segundo segunda zweite,
		third troisieme tercero tercera dritte, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh, twelfth,
		thirteenth, fourteenth, fifteenth, sixteenth, seventeenth, eighteenth, nineteenth, twentieth`
	fillers = `the of and at no nr num number numero de du des la le les del della di da do dos das el los las
		der den van am an im saint sainte sankt san santa doctor doktor docteur po дом д`
)

var labelWords = map[label]string{
	flat:     "flat apartment apt appt appartement apartamento apto app unit suite ste room rm wohnung whg top interno int puerta pta кв квартира",
	floor:    "floor fl flr level lvl etage stock og piso planta piano andar",
	building: "building bldg block blk batiment bat gebaude edificio bloque tower корпус",
	entrance: "entrance stair escalier esc escalera scala stiege",
	postBox:  "box postfach bp apartado postbus",
}

var (
	titles    = setOf("mr mrs ms miss mx dr prof sir herr frau mme mlle monsieur madame sr sra srta sig dott dhr mevr")
	firmWords = setOf(`inc ltd limited llc llp plc corp corporation company gmbh sarl srl bv association society foundation
		services center centre ctr school schools academy college university institute clinic hospital`)
	longKinds      = strings.Fields("street strasse avenue boulevard crescent circuit place drive")
	ordinalEndings = setOf("st nd rd th er ere eme o")
	// streetEndings are the kinds that German, Dutch and the Nordic languages join to the street's name.
	streetEndings = strings.Fields("strasse str street straat gasse platz plein allee laan weg gatan gade vej veien vagen")
)

// label is what a number counts.
type label uint8

const (
	unlabelled label = iota // the house, or not said
	flat
	floor
	building
	entrance
	postBox
	letter // as in "12b"
)

// role is what a word of the vocabulary does in an address.
type role uint8

const (
	filler role = iota + 1
	kind
	direction
	abbreviation
	ordinal
	labelling
)

// meanings has one bit for each kind of street, or for each direction.
type meanings uint64

// contradict is false if either address does not say.
func (m meanings) contradict(other meanings) bool { return m != 0 && other != 0 && m&other == 0 }

// term is what the vocabulary knows of a word.
type term struct {
	role    role
	word    string // the one spelling for all its synonyms
	meaning meanings
	label   label
}

var vocabulary = func() map[string]term {
	terms := map[string]term{}
	add := func(r role, list string) {
		for i, group := range strings.Split(list, ",") {
			synonyms := strings.Fields(group)
			t := term{role: r, word: synonyms[0], meaning: 1 << i}
			if r == ordinal {
				t.word = strconv.Itoa(i + 1)
			}
			for _, word := range synonyms {
				terms[word] = t
			}
		}
	}
	add(kind, streetKinds)
	add(direction, compass)
	add(abbreviation, abbreviations)
	add(ordinal, ordinals)
	add(filler, fillers)
	for l, words := range labelWords {
		for word := range strings.FieldsSeq(words) {
			terms[word] = term{role: labelling, label: l}
		}
	}
	return terms
}()

// cutStreetEnding splits "hauptstrasse" in two. Most words have no such ending.
func cutStreetEnding(word string) (stem, ending string) {
	for _, ending := range streetEndings {
		if len(word) >= len(ending)+3 && word[len(word)-1] == ending[len(ending)-1] && strings.HasSuffix(word, ending) {
			return word[:len(word)-len(ending)], ending
		}
	}
	return word, ""
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
