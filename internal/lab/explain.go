package lab

// Finding is one thing that a run's events show. Its value is its message key under "why.".
//
// A finding rests on what Redis and the database really answered, never on a scheme's name or on the
// layer that it reports. So it stays true of a scheme that a student has changed or written.
type Finding string

// Findings explains a run's verdict. There is at least one, except for a Failed run.
func (r *Run) Findings() []Finding {
	h := history(r.Events)
	switch r.Verdict {
	case Failed:
		return nil
	case Duplicate:
		return h.whyTwice(r.Scenario.Want)
	case OK:
		return h.whyRight()
	}
	label := r.decisive
	if h.last(by(label)) < 0 { // the timeline shows only the first copies of a burst
		return []Finding{"unshown"}
	}
	return h.whyAnswered(label)
}

func (h history) whyRight() []Finding {
	repeat := h.last(func(e Event) bool { return e.Act == ActAnswered && h.last(by(e.Request), placed) < 0 && e.Order != "" })
	switch {
	case h.has(noted(string(KeepFirst))):
		return []Finding{"desk"}
	case h.has(noted("grey")):
		return []Finding{"grey"}
	case h.has(noted("confirm")):
		return []Finding{"confirmed"}
	case repeat >= 0:
		return h.whyAnswered(h[repeat].Request)
	}
	var found []Finding
	if h.has(at(Redis), did(ActUnavailable)) {
		found = append(found, "without-redis")
	}
	if len(h.all(placed)) > 1 {
		return append(found, "each-saved")
	}
	return append(found, "one-saved")
}

// whyAnswered explains a request's answer by the last things that the request learned.
func (h history) whyAnswered(label string) []Finding {
	var found []Finding
	mine := by(label)
	if h.has(mine, noted("waits")) {
		found = append(found, "waited")
	}
	save := h.last(mine, noted("save"))
	if save >= 0 {
		found = append(found, saveFinding(h[save]))
	}
	if h[save+1:].has(mine, at(Database), did(ActFound)) {
		return append(found, "looked-up")
	} else if save >= 0 {
		return found
	}

	// Reading one's own lock is part of freeing it, and decides nothing.
	learned := h.last(mine, did(ActLockBusy, ActFound, ActTaken, ActMissed, ActUnavailable), func(e Event) bool {
		return !h.has(mine, did(ActLocked), on(e.Key))
	})
	if learned < 0 {
		return append(found, "never-saved")
	}
	return append(found, h[:learned].checkFinding(h[learned]))
}

func saveFinding(save Event) Finding {
	if save.Act == ActUnavailable {
		return "save-failed"
	}
	switch save.Outcome {
	case "placed":
		return "saved"
	case "spent":
		return "index-refused"
	case "replayed", "edited":
		return "found-in-save"
	case "ask":
		return "look-alike"
	case "sold-out":
		return "sold-out"
	case "stale":
		return "cart-moved-on"
	}
	return "save-refused"
}

// checkFinding explains a check after which its request never saved. h is what came before the check.
func (h history) checkFinding(check Event) Finding {
	key, other := on(check.Key), func(e Event) bool { return e.Request != check.Request && e.Request != "" }
	switch {
	case check.To == Database:
		return "never-saved"
	case check.Act == ActUnavailable:
		return "needs-redis"
	case check.Act == ActLockBusy:
		holder := h.last(key, other, did(ActLocked))
		if holder >= 0 && h.has(by(h[holder].Request), did(ActAnswered)) && !h[holder:].has(key, did(ActDeleted)) {
			return "lock-left"
		}
		return "lock-held"
	case check.Act != ActMissed:
		if stored := h.last(key, other, did(ActStored)); stored >= 0 && h[:stored].has(by(h[stored].Request), placed) {
			return "found-in-redis"
		}
		return "never-saved"
	}
	if spent := h.last(key, other, did(ActTaken, ActDeleted)); spent >= 0 {
		if h.has(by(h[spent].Request), noted("save"), did(ActUnavailable)) {
			return "spent-unsaved"
		}
		return "spent"
	}
	if stored := h.last(key, did(ActStored)); stored >= 0 && h[stored:].has(noted(string(FlushRedis))) {
		return "flushed"
	}
	return "key-missing"
}
