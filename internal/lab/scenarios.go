package lab

import (
	"slices"

	"oneorder/internal/shopper"
)

// Scenario is one way of ordering twice, or of being stopped from ordering at all.
//
// The scripted shopper resends a form once after no reply or a 5xx, gives up when refused, and
// confirms a question only where a step says so.
type Scenario struct {
	Name  string
	Want  int // orders
	steps []step
}

// Scenarios lists them all.
func Scenarios() []Scenario {
	neighbour := shopper.Details{Name: "Second Shopper", Phone: "07700 900456", Country: "GB", Address: "7 Mill Lane"}
	otherFlat := shopper.Sample()
	otherFlat.Address = "23 High St, Flat 2B" // hashes like "… Flat 1a"

	return []Scenario{
		{"double-click", 1, []step{
			open{}, send{as: "A", hold: beforeSave, unseen: true}, send{as: "B", hold: beforeSave, click: true}, release{"A", "B"},
		}},
		{"reload", 1, []step{open{}, send{as: "A"}, say("reload"), send{as: "B"}}},
		{"back-resubmit", 1, []step{open{}, send{as: "A"}, say("back"), send{as: "B"}}},
		{"gateway-retry", 1, []step{
			open{}, send{as: "A", hold: beforeSave, unseen: true}, say("gateway"), send{as: "B", hold: beforeSave}, release{"A", "B"},
		}},
		{"lost-response", 1, []step{open{}, send{as: "A", fault: LoseResponse}}},
		{"lost-request", 1, []step{open{}, send{as: "A", fault: LoseRequest}}},
		{"two-tabs", 1, []step{open{}, say("tab"), open{form: 1, sameCart: true}, send{as: "A"}, send{as: "B", form: 1}}},
		{"start-over", 1, []step{
			open{}, send{as: "A", fault: LoseResponse, unseen: true}, say("start-over"), open{form: 1}, send{as: "B", form: 1},
		}},
		{"edited-resubmit", 1, []step{
			open{}, send{as: "A", fault: LoseResponse, unseen: true}, say("edit"), send{as: "B", address: "23 High St, Flat 7"},
		}},
		{"burst", 1, []step{open{}, burst{50}}},
		{"late-lock", 1, []step{open{}, send{as: "B", hold: beforeLock}, send{as: "A"}, release{"B"}}},
		{"lock-expires", 1, []step{open{}, send{as: "A", hold: beforeSave}, dropKeys{"lock:", "lock-expires"}, send{as: "B"}, release{"A"}}},
		{"save-fails", 1, []step{open{}, send{as: "A", fault: FailSave}}},
		{"crash-after-save", 1, []step{open{}, send{as: "A", fault: crash}}},
		{"redis-down", 1, []step{open{}, stopRedis{}, send{as: "A"}}},
		{"redis-flushed", 1, []step{open{}, dropKeys{"", "flush"}, send{as: "A"}}},
		{"last-unit", 1, []step{lastUnit{}, open{}, send{as: "A", fault: LoseResponse}}},
		{"second-order", 2, []step{open{}, send{as: "A"}, say("second"), open{form: 1}, send{as: "B", form: 1, confirm: true}}},
		{"two-shoppers", 2, []step{
			open{}, open{form: 1, newBrowser: true, details: neighbour}, send{as: "A", hold: beforeSave}, send{as: "B", form: 1}, release{"A"},
		}},
		{"hash-collision", 2, []step{
			open{}, open{form: 1, newBrowser: true, details: otherFlat}, send{as: "A", hold: beforeSave}, send{as: "B", form: 1}, release{"A"},
		}},
		{"other-device", 1, []step{
			open{}, send{as: "A", fault: LoseResponse, unseen: true}, open{form: 1, newBrowser: true}, send{as: "B", form: 1}, clearQueue{},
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
