package report

import (
	"fmt"
	"net/http"
	"slices"

	"oneorder/internal/lab"
	"oneorder/internal/lab/external"
)

// diagnosis is the likely cause of a result, and what fixes it.
type diagnosis struct{ cause, fix string }

const (
	fixRequestID = "Give each purchase a request ID, in a hidden field or a header; a CSRF token is not one. Insert it in the order's own transaction, under a unique index, " +
		"and answer a repeat with the first order."
	fixIndex = "Let the database decide: insert the request ID in the order's own transaction, under a unique index, " +
		"and on a conflict answer with the first order."
	fixWithoutRedis = "Keep the record of a request ID in the database, with its order. Use Redis only to speed that up, and go on without it when it fails."
)

// evidence is the results of all scenarios. A cause says nothing of one that was not played.
type evidence []external.Result

// held reports whether any of these scenarios was played, and each that was made no duplicate.
func (e evidence) held(scenarios ...string) bool {
	return !e.doubled(scenarios...) && e.any(scenarios, lab.OK, lab.Confusing)
}

func (e evidence) doubled(scenarios ...string) bool { return e.any(scenarios, lab.Duplicate) }

func (e evidence) any(scenarios []string, verdicts ...lab.Verdict) bool {
	return slices.ContainsFunc(e, func(r external.Result) bool {
		return slices.Contains(scenarios, r.Scenario.Name) && slices.Contains(verdicts, r.Verdict)
	})
}

// thinned reports whether the shop stopped some copies of a race: with a conflict, in silence, or in an earlier try.
func (e evidence) thinned() bool {
	return slices.ContainsFunc(e, func(r external.Result) bool {
		accepted := 0
		for status, copies := range r.Statuses {
			if status > 0 && status < http.StatusBadRequest {
				accepted += copies
			}
		}
		return slices.Contains(together, r.Scenario.Name) && (r.Statuses[http.StatusConflict] > 0 || accepted > r.Orders || r.Tries > 1)
	})
}

var (
	inTurn   = []string{"reload", "lost-response"}
	together = []string{"gateway-retry", "burst"}
)

func (r *Report) diagnose(result external.Result) diagnosis {
	e, name := evidence(r.Results), result.Scenario.Name
	switch {
	case result.Verdict == lab.Confusing:
		return confusing(result)
	case result.Verdict == lab.Lost:
		return lost(result)
	case slices.Contains(inTurn, name):
		d := e.resent(name)
		if r.KeyHeader != "" && !e.held(together...) && !e.thinned() {
			d.cause += " Or the shop expects its key in another header than " + r.KeyHeader + "; name that with --key-header."
		}
		return d
	case slices.Contains(together, name):
		return e.raced()
	case name == "redis-down" || name == "redis-flushed":
		return diagnosis{"The shop saved the order and then failed on Redis, so the shopper sent it again, and nothing in the database knew the repeat.", fixWithoutRedis}
	case e.doubled("lost-response"):
		return diagnosis{"Even an unchanged resend orders again (lost-response), so this has the same cause. Fix that first.", fixRequestID}
	case name == "crash-after-save":
		return crashed(result, e.held(inTurn...))
	}
	return r.changed(name, e.held(inTurn...))
}

func (e evidence) resent(scenario string) diagnosis {
	switch {
	case scenario == "lost-response" && e.held("reload"):
		return diagnosis{"A resend is stopped if the browser got the first answer, and not if that was lost: the guard seems to rest on a cookie from that answer, or on the page after it.", fixRequestID}
	case e.held(together...):
		return diagnosis{"Copies that arrive together make one order, but one after another make two: this looks like a lock that is released and leaves no record of the order.", fixRequestID}
	case e.thinned():
		return diagnosis{"Some copies that arrive together are stopped, but one after another is not: this looks like a lock that is released and leaves no record of the order.", fixRequestID}
	case e.doubled(together...):
		return diagnosis{"Copies order again whether they arrive together or one after another: nothing tells a repeat from a new order.", fixRequestID}
	}
	return diagnosis{"The same request, sent again after the first had been saved, ordered again: nothing remembers that it has been served.", fixRequestID}
}

func (e evidence) raced() diagnosis {
	switch {
	case e.held(inTurn...):
		return diagnosis{"One after another is refused, together is not: this looks like check, then insert.", fixIndex}
	case e.held("reload"):
		return diagnosis{"A copy is stopped only once the browser has had the first answer, and copies that arrive together have had none.", fixRequestID}
	case e.doubled(inTurn...):
		return e.resent("reload")
	}
	return diagnosis{"Copies that arrived together each ordered. Play reload too, to tell a missing guard from check, then insert.", fixIndex}
}

func crashed(result external.Result, resendHeld bool) diagnosis {
	switch {
	case result.KilledBefore != "":
		return diagnosis{fmt.Sprintf("The order was committed, and the shop died before its next write to Redis (%s): the record of the request is not in the order's transaction.", result.KilledBefore), fixIndex}
	case result.Expired:
		return diagnosis{"The shopper came back after a restart, when a key in Redis had expired: the only record of the request seems to be that key, or in memory.", fixIndex}
	case resendHeld:
		return diagnosis{"A resend is stopped while the shop runs, but not after a restart: the record of the request seems to be kept in memory.", fixIndex}
	}
	return diagnosis{"After a restart the shop did not know the request that it had saved.", fixIndex}
}

// changed explains a second order from a request that differs from the first.
func (r *Report) changed(scenario string, resendHeld bool) diagnosis {
	but := "The"
	if resendHeld {
		but = "An unchanged resend is stopped, but the"
	}
	const fixLookAlike = "before saving, look in the same transaction for a recent order by this customer with the same goods and address, and ask whether a second is meant."
	switch {
	case scenario == "edited-resubmit":
		return diagnosis{but + " same request with one field changed ordered again: a repeat seems to be known by its content, if at all, and not by its ID alone.",
			"Know a repeat by its request ID alone. Store a hash of the content beside it, and if that differs, say that the first order stands."}
	case scenario == "two-shoppers":
		return diagnosis{"Two shoppers made more than two orders, because one was told of an error after the save and sent it again.", fixRequestID}
	case r.KeyHeader != "":
		return diagnosis{but + " same purchase under a new key ordered again. No idempotency key can stop that, since the client chose another.",
			"Have the client keep one key for a purchase, across tabs and restarts, and leave this scenario out with --scenario. Or, " + fixLookAlike}
	case scenario == "two-tabs":
		return diagnosis{but + " same purchase from a second view of the page ordered again: any request ID belongs to the view, not to the purchase.",
			"Make the cart's ID the request ID, so that every view of one cart has the same, and give the cart a new ID in the order's transaction."}
	}
	return diagnosis{but + " same purchase from a new cart and a new form ordered again, and no request ID connects those.", "Ask about look-alikes: " + fixLookAlike}
}

func lost(result external.Result) diagnosis {
	switch result.Scenario.Name {
	case "redis-down":
		return diagnosis{"With Redis stopped, the shop took no order: its guard or its sessions cannot do without Redis.", fixWithoutRedis}
	case "redis-flushed":
		return diagnosis{"A form from before Redis was emptied was not taken, and a new one was: the shop takes a missing token or session for a used one.", fixWithoutRedis}
	case "two-tabs":
		return diagnosis{"A form by itself is taken, but with two views of it open neither was: each view seems to spoil the other's token.", fixRequestID}
	case "two-shoppers":
		return diagnosis{"A purchase by itself is taken, but of two at the same moment one was not: they seem to share a lock, a key or a cart.",
			"Scope any lock or key to one customer, and have a request wait for a lock instead of failing. If both shoppers sign in to one account, put {{n}} in its name."}
	}
	return diagnosis{"An order by itself is taken, but of copies that arrived together none was: they seem to fail each other.", fixIndex}
}

func confusing(result external.Result) diagnosis {
	switch {
	case result.Statuses[http.StatusTooManyRequests] > 0:
		return diagnosis{"A rate limit turned some copies away, so only the others met the shop's guard.", "Lift the limit for the check."}
	case result.Scenario.Name == "edited-resubmit":
		return diagnosis{"The edited resend was refused, and rightly made no order. check cannot read whether the refusal says that the first order stands.",
			"Nothing, if the refusal names the first order."}
	}
	return diagnosis{"The count is right, but a shopper was left on an error, and may order again to be sure.",
		"Answer a repeat as the first request was answered. If that is still running, wait for it."}
}
