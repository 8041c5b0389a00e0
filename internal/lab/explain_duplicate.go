package lab

import (
	"slices"
	"strings"
)

// whyTwice says how each guard that the copy met let it through.
func (h history) whyTwice(want int) []Finding {
	saves := h.all(placed)
	for _, save := range saves {
		if h[:save].has(by(h[save].Request), placed) {
			return []Finding{"saved-twice"}
		}
	}
	if len(saves) <= want {
		return []Finding{"unshown"}
	}
	// The copy is the request that took a lock later, if both took one, and otherwise the one that saved later.
	p := pair{h, h[saves[want-1]].Request, h[saves[want]].Request}
	if lock := h.last(by(p.first), did(ActLocked)); lock > h.last(by(p.copy), did(ActLocked)) && h.has(by(p.copy), did(ActLocked)) {
		p.first, p.copy = p.copy, p.first
	}
	if p.underNewID() {
		return []Finding{"new-id"}
	}

	var found []Finding
	save := h.last(by(p.copy), placed)
	for _, check := range h[:save].all(by(p.copy)) {
		if finding := p.passed(check); finding != "" && !slices.Contains(found, finding) {
			found = append(found, finding)
		}
	}
	if found == nil {
		return []Finding{"unchecked"}
	}
	if h[save].Key == "" && p.newID() == "" {
		found = append(found, "no-index")
	}
	return found
}

// pair is two requests that both placed an order.
type pair struct {
	history
	first, copy string // their labels
}

// newID returns the copy's request ID if the first is known to have had another.
func (p pair) newID() string {
	first, second := p.last(by(p.first), did(ActAnswered)), p.last(by(p.copy), did(ActAnswered))
	if first < 0 || second < 0 || p.history[first].Key == p.history[second].Key {
		return ""
	}
	return p.history[second].Key
}

// underNewID reports whether the scheme went by the copy's request ID, which the first did not have.
func (p pair) underNewID() bool {
	id := p.newID()
	return id != "" && p.has(by(p.copy), func(e Event) bool {
		return e.Act != ActAnswered && (e.Key == id || strings.HasSuffix(e.Key, ":"+id))
	})
}

// passed says why one of the copy's steps did not stop it, or nothing if that step was no check.
func (p pair) passed(place int) Finding {
	check, before, after := p.history[place], p.history[:place], p.history[place:]
	first, key := by(p.first), on(check.Key)
	crashed := before.has(first, noted("crash"))
	switch {
	case check.Act == ActLocked:
		return p.passedLock(place)
	case check.Act == ActUnavailable && check.To == Redis:
		return "without-redis"
	case check.Act == ActLockBusy && !after.has(by(p.copy), key, did(ActLocked)):
		return "lock-ignored"
	case check.To == Database && check.Act == ActMissed && after.has(first, placed):
		return "looked-too-soon"
	case check.To == Database && check.Act == ActMissed:
		return "look-up-missed"
	case check.To == Database && check.Act == ActFound:
		return "order-ignored"
	case check.Act == ActFound && after.has(first, key, did(ActDeleted, ActKept)):
		return "not-yet-deleted"
	case check.Act == ActFound && crashed && before.has(by(""), key, did(ActStored)):
		return "crash-left-id"
	case check.Act == ActMissed && after.has(first, key, did(ActStored)):
		return "not-yet-stored"
	case check.Act == ActMissed && crashed && !before.has(key, did(ActStored)):
		return "crash-stored-nothing"
	case did(ActFound, ActTaken, ActMissed)(check):
		return "read-and-went-on"
	}
	return ""
}

func (p pair) passedLock(place int) Finding {
	before, key := p.history[:place], on(p.history[place].Key)
	locked := before.last(by(p.first), key, did(ActLocked))
	switch {
	case locked >= 0 && before[locked:].has(key, did(ActDeleted, ActTaken)):
		return "lock-freed"
	case locked >= 0:
		return "lock-expired"
	case before.has(by(p.first), did(ActLocked)):
		return "other-lock"
	}
	return "lock-free"
}
