package lab

import "slices"

// history is a run's events, to be searched with tests that must all pass. For example,
// h.has(by("A"), did(ActLocked)) asks whether request A took a lock.
type history []Event

type test = func(Event) bool

// all returns the places in h of the events that pass.
func (h history) all(tests ...test) (places []int) {
	for i, e := range h {
		if !slices.ContainsFunc(tests, func(passes test) bool { return !passes(e) }) {
			places = append(places, i)
		}
	}
	return places
}

// last returns the place of the last event that passes, or -1 if none does.
func (h history) last(tests ...test) int {
	places := h.all(tests...)
	if places == nil {
		return -1
	}
	return places[len(places)-1]
}

func (h history) has(tests ...test) bool { return h.last(tests...) >= 0 }

func by(label string) test   { return func(e Event) bool { return e.Request == label } }
func at(lane Lane) test      { return func(e Event) bool { return e.To == lane } }
func on(key string) test     { return func(e Event) bool { return e.Key == key } }
func noted(note string) test { return func(e Event) bool { return e.Note == note } }
func did(acts ...Act) test   { return func(e Event) bool { return slices.Contains(acts, e.Act) } }
func placed(e Event) bool    { return e.Act == ActSaved && e.Outcome == "placed" }
