// Package lesson is the lab's lesson as data: its steps, and the cells of the grid that each of its
// texts rests on. The texts are in views/locales/lesson.toml.
package lesson

import (
	"oneorder/internal/lab"
	"oneorder/internal/lab/cashiers"
)

// Step is one round of predict, run, explain and fix. To add one, list it in Steps and give it its
// messages: NAME-title, NAME-story, and the two texts.
type Step struct {
	Name    string
	Explain Passage // its first claim is the cell that the student predicts
	Fix     Passage
}

// Question is the cell that the student predicts.
func (s Step) Question() Claim { return s.Explain.Claims[0] }

// Guesses lists what a student may predict.
func (s Step) Guesses() []lab.Verdict {
	if cashiers.Named(s.Question().Scheme) != nil {
		return []lab.Verdict{lab.OK, lab.BooksDiffer, lab.ChargedTwice, lab.NotRefunded}
	}
	return []lab.Verdict{lab.OK, lab.Confusing, lab.Duplicate, lab.Lost}
}

// The causes that the texts speak of.
const (
	saved           = "placed-writer"
	greyButton      = "grey"
	foundAndRefused = "spent-look-up"
	indexRefused    = "spent-constraint"
	idGone          = "spent-request-id"
	lockRefused     = "busy-lock"
	lockUnreachable = "unknown-lock"
	fromRedis       = "replayed-receipt"
	fromRead        = "replayed-look-up"
	fromKey         = "replayed-constraint"
	asked           = "ask-question"
	desk            = "desk"
)

// Steps lists them in order.
func Steps() []Step {
	return []Step{
		step("button", []Claim{
			{"button", "lost-response", lab.Duplicate, 2, saved},
			{"button", "double-click", lab.OK, 1, greyButton},
			{"button", "lost-request", lab.OK, 1, saved},
		}, []Claim{
			{"check-first", "lost-response", lab.Confusing, 1, foundAndRefused},
		}),
		step("race", []Claim{
			{"check-first", "burst", lab.Duplicate, 50, saved},
			{"check-first", "gateway-retry", lab.Duplicate, 2, saved},
		}, []Claim{
			{"unique", "burst", lab.Confusing, 1, indexRefused},
		}),
		step("replay", []Claim{
			{"unique", "lost-response", lab.Confusing, 1, indexRefused},
		}, []Claim{
			{"unique-replay", "lost-response", lab.OK, 1, fromKey},
			{"unique-replay", "burst", lab.OK, 1, fromKey},
		}),
		step("lock", []Claim{
			{"hash-lock", "lost-response", lab.Duplicate, 2, saved},
			{"hash-lock", "gateway-retry", lab.Confusing, 1, lockRefused},
			{"token", "save-fails", lab.Lost, 0, idGone},
			{"cached-response", "crash-after-save", lab.Duplicate, 2, saved},
		}, []Claim{
			{"unique-replay", "save-fails", lab.OK, 1, saved},
			{"unique-replay", "crash-after-save", lab.OK, 1, fromKey},
		}),
		step("redis", []Claim{
			{"layered", "redis-down", lab.OK, 1, saved},
			{"layered", "redis-flushed", lab.OK, 1, saved},
			{"hash-support", "redis-down", lab.Lost, 0, lockUnreachable},
		}, []Claim{
			absorbed(),
			{"layered", "crash-after-save", lab.OK, 1, fromRead},
		}),
		step("new-key", []Claim{
			{"unique-replay", "start-over", lab.Duplicate, 2, saved},
			{"unique-replay", "two-tabs", lab.Duplicate, 2, saved},
		}, []Claim{
			{"layered", "two-tabs", lab.OK, 1, fromRedis},
			{"layered", "start-over", lab.OK, 1, asked},
			{"layered", "other-device", lab.OK, 1, desk},
		}),
		step("charge", []Claim{
			{"check-status", "two-attempts", lab.ChargedTwice, 1, "both-saw-no-page"},
			{"check-status", "pay-in-two-tabs", lab.OK, 1, "stored-page"},
			{"check-status", "no-notice", lab.NotRefunded, 0, "never-asks"},
			{"trust-notices", "late-failure", lab.NotRefunded, 0, "stale-notice"},
		}, []Claim{
			{"cashier", "two-attempts", lab.OK, 1, "same-key"},
			{"cashier", "late-failure", lab.OK, 1, "fetches"},
			{"cashier", "no-notice", lab.OK, 1, "keeps-asking"},
		}),
	}
}

func step(name string, explain, fix []Claim) Step {
	return Step{name, Passage{"lesson." + name + "-explain", explain}, Passage{"lesson." + name + "-fix", fix}}
}

// absorbed is the claim that Redis answers a repeat.
func absorbed() Claim { return Claim{"layered", "lost-response", lab.OK, 1, fromRedis} }

// FollowUps answers what an interviewer asks next. Each question's key is its text's plus "-question".
func FollowUps() []Passage {
	return []Passage{
		{"interview.lock", []Claim{{"hash-lock", "reload", lab.Duplicate, 2, saved}, {"token-lock", "lock-expires", lab.Duplicate, 2, saved}}},
		{"interview.token", []Claim{{"token", "save-fails", lab.Lost, 0, idGone}, {"token-lock", "crash-after-save", lab.Duplicate, 2, saved}}},
		{"interview.together", []Claim{{"unique-replay", "gateway-retry", lab.OK, 1, fromKey}}},
		{"interview.changed", []Claim{{"layered", "edited-resubmit", lab.OK, 1, "edited-receipt"}}},
		{"interview.hash", []Claim{{"hash-lock", "edited-resubmit", lab.Duplicate, 2, saved}, {"hash-lock", "hash-collision", lab.Lost, 1, lockRefused}}},
		{"interview.load", []Claim{absorbed()}},
		{"interview.keep", nil},
		{"interview.outside", nil},
	}
}
