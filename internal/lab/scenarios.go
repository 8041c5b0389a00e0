package lab

import (
	"slices"

	"oneorder/internal/faults"
	"oneorder/internal/shopper"
)

// Scenario is one way of ordering twice, or of being stopped from ordering at all.
//
// The scripted shopper resends a form once after no reply or a 5xx, gives up when refused, and
// confirms a question only where a step says so.
type Scenario struct {
	Name  string
	Group Group
	Want  int // the number of orders that the shoppers mean to place
	steps []step
}

// Scenarios lists them all. The comment on each says what it breaks; steps.go explains the steps.
func Scenarios() []Scenario {
	return []Scenario{
		// Two copies are inside the shop at once, and the browser shows only the second reply.
		// This breaks a shop with no guard, and confuses the shopper if the second copy is just refused.
		{"double-click", GroupClient, 1, []step{
			open{}, send{as: "A", hold: faults.BeforeSave, unseen: true}, send{as: "B", hold: faults.BeforeSave, click: true}, release{"A", "B"},
		}},
		// The copy comes after the first has finished. This breaks a grey button, and a lock that is free again.
		{"reload", GroupClient, 1, []step{open{}, send{as: "A"}, say("reload"), send{as: "B"}}},
		// The shop gets the same two requests as in a reload, so this breaks the same guards.
		{"back-resubmit", GroupClient, 1, []step{open{}, send{as: "A"}, say("back"), send{as: "B"}}},
		// A proxy sends the copy while the first is being saved. This breaks any guard that lives in the browser.
		{"gateway-retry", GroupTimeout, 1, []step{
			open{}, send{as: "A", hold: faults.BeforeSave, unseen: true}, say("gateway"), send{as: "B", hold: faults.BeforeSave}, release{"A", "B"},
		}},
		// The order is saved, but the shopper cannot know that and resends. This breaks a lock, which
		// has forgotten the order, and a refusal that does not lead to the order.
		{"lost-response", GroupTimeout, 1, []step{open{}, send{as: "A", fault: faults.LoseResponse}}},
		// To the shopper this looks like a lost response, but now the resend must order. It breaks a
		// guard that would never let a form be sent twice.
		{"lost-request", GroupTimeout, 1, []step{open{}, send{as: "A", fault: faults.LoseRequest}}},
		// One cart has two forms. This breaks a request ID that is made for each view of the page.
		{"two-tabs", GroupUser, 1, []step{open{}, say("tab"), open{form: 1, sameCart: true}, send{as: "A"}, send{as: "B", form: 1}}},
		// A new cart and a new form carry the same purchase. This breaks every request ID.
		{"start-over", GroupUser, 1, []step{
			open{}, send{as: "A", fault: faults.LoseResponse, unseen: true}, say("start-over"), open{form: 1}, send{as: "B", form: 1},
		}},
		// The copy differs in one field. This breaks a guard that knows a repeat by its content.
		{"edited-resubmit", GroupUser, 1, []step{
			open{}, send{as: "A", fault: faults.LoseResponse, unseen: true}, say("edit"), send{as: "B", address: "23 High St, Flat 7"},
		}},
		// Every copy makes its checks before any is saved. This breaks a check that is apart from the write.
		{"burst", GroupClient, 1, []step{open{}, burst{50}}},
		// B makes its check, A runs from start to end, and then B gets the lock. This breaks a check
		// that is made before the lock and not again under it.
		{"late-lock", GroupServer, 1, []step{open{}, send{as: "B", hold: faults.BeforeLock}, send{as: "A"}, release{"B"}}},
		// A is so slow that its lock expires, and B gets in. This breaks a lock with nothing behind it.
		{"lock-expires", GroupServer, 1, []step{open{}, send{as: "A", hold: faults.BeforeSave}, ExpireLocks, send{as: "B"}, release{"A"}}},
		// The first save fails. This breaks a one-time ID that is spent before the order is stored.
		{"save-fails", GroupServer, 1, []step{open{}, send{as: "A", fault: faults.FailSave}}},
		// The shop dies between the commit and its next write to Redis. This breaks a guard that
		// records "done" anywhere but in the order's own transaction.
		{"crash-after-save", GroupServer, 1, []step{open{}, send{as: "A", fault: faults.Crash}}},
		// Redis stops after the form is shown. This breaks a shop that cannot sell without it.
		{"redis-down", GroupServer, 1, []step{open{}, StopRedis, send{as: "A"}}},
		// Redis forgets the form's ID. This breaks a guard that takes a missing ID for a used one.
		{"redis-flushed", GroupServer, 1, []step{open{}, FlushRedis, send{as: "A"}}},
		// The shopper's own order took the last unit. This breaks a shop that looks at the stock before
		// it looks for the order, and so tells the buyer "sold out".
		{"last-unit", GroupTimeout, 1, []step{LeaveOneUnit, open{}, send{as: "A", fault: faults.LoseResponse}}},
		// The shopper really wants the same again. This breaks a guard that refuses all that looks alike.
		{"second-order", GroupWanted, 2, []step{open{}, send{as: "A"}, say("second"), open{form: 1}, send{as: "B", form: 1, confirm: true}}},
		// Two people order at the same moment. This breaks a lock that is shared too widely.
		{"two-shoppers", GroupWanted, 2, []step{
			open{}, open{form: 1, newBrowser: true, details: shopper.Neighbour()}, send{as: "A", hold: faults.BeforeSave}, send{as: "B", form: 1}, release{"A"},
		}},
		// Two different orders have the same hash. This breaks a lock that is named by a short hash.
		{"hash-collision", GroupWanted, 2, []step{
			open{}, open{form: 1, newBrowser: true, details: shopper.OtherFlat()}, send{as: "A", hold: faults.BeforeSave}, send{as: "B", form: 1}, release{"A"},
		}},
		// The shopper orders again as a guest on another device. No checkout can tell that from a
		// new customer, so this breaks every shop that has no support desk.
		{"other-device", GroupUser, 1, []step{
			open{}, send{as: "A", fault: faults.LoseResponse, unseen: true}, open{form: 1, newBrowser: true}, send{as: "B", form: 1}, workDesk{},
		}},
	}
}

// ScenarioNamed reports false for an unknown name.
func ScenarioNamed(name string) (Scenario, bool) {
	scenarios := Scenarios()
	if i := slices.IndexFunc(scenarios, func(s Scenario) bool { return s.Name == name }); i >= 0 {
		return scenarios[i], true
	}
	return Scenario{}, false
}
