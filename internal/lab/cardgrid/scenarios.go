// Package cardgrid plays the payment grid: each way in which a card payment goes wrong, under each of
// the cashiers. A run drives the shop's real handlers against a test provider of its own, and is judged
// by that provider's books against the shop's. Start here; steps.go explains the steps.
package cardgrid

import (
	"slices"
	"time"

	"oneorder/internal/lab"
)

// scenario is one row. The provider keeps Stripe's rules in all of them.
type scenario struct {
	lab.Scenario
	steps []step
	// causes name why each column ends as it does, in the order of cashiers.All. Their messages
	// belong to a verdict, so a run that ends in another way is given no reason.
	causes []string
}

// row is written with the number of orders that should stand at the end, and then the causes and the steps.
func row(name string, group lab.Group, want int, causes []string, steps ...step) scenario {
	return scenario{lab.Scenario{Name: name, Group: group, Want: want}, steps, causes}
}

// because takes a cause for each cashier. Each is a message key under "because-VERDICT.".
func because(trust, check, own string) []string { return []string{trust, check, own} }

func scenarios() []scenario {
	paid := inTurn(order, pay("A"), deliver)
	twoAtOnce := inTurn(held(order), pressPay, release)
	return []scenario{
		row("lost-reply", lab.GroupPaying, 1, because("unseen-page", "unseen-page", "same-key"),
			loseReply, order, pressPay, pay("B")),
		row("declined-card", lab.GroupPaying, 1, because("new-page", "stored-page", "stored-page"),
			order, decline("A"), deliver, pressPay, pay("B")),
		row("forgotten-key", lab.GroupPaying, 1, because("unseen-page", "unseen-page", "unseen-page"),
			loseReply, order, forgetKeys, pressPay, pay("B")),
		row("pay-in-two-tabs", lab.GroupPaying, 1, because("page-per-press", "stored-page", "stored-page"),
			order, pressPay, pay("A"), deliver, pay("B")),
		row("two-attempts", lab.GroupPaying, 1, because("page-per-press", "both-saw-no-page", "same-key"),
			twoAtOnce, pay("A"), deliver, pay("B")),

		row("repeated-notice", lab.GroupNotices, 1, because("each-copy", "both-saw-unpaid", "one-step"),
			order, payAndLeave("A"), held(deliverCopy), deliverCopy, release, deliverCopy, deliverCopy, deliver),
		row("late-failure", lab.GroupNotices, 1, because("stale-notice", "only-success", "fetches"),
			order, decline("A"), pay("A"), swapNotices, deliver),
		row("early-notice", lab.GroupNotices, 1, because("reference", "unknown-session", "stored-first"),
			held(order), payUnseenPage, deliver, release),
		row("return-race", lab.GroupNotices, 1, because("notice-alone", "both-saw-unpaid", "one-step"),
			order, held(pay("A")), deliver, release),
		row("other-attempt-fails", lab.GroupNotices, 1, because("stale-notice", "only-success", "same-key"),
			twoAtOnce, pay("A"), deliver, wait(24*time.Hour, "day"), deliver),
		row("no-notice", lab.GroupNotices, 1, because("never-asks", "never-asks", "keeps-asking"),
			order, payAndLeave("A"), dropNotices),
		row("crash-before-commit", lab.GroupNotices, 1, because("never-asks", "never-asks", "keeps-asking"),
			order, payAndLeave("A"), crash, wait(time.Hour, "hour"), deliver),

		row("late-money", lab.GroupRefunds, 0, because("paid-after-all", "ignored-money", "books-all-money"),
			order, cancel, pay("A"), deliver),
		row("second-charge", lab.GroupRefunds, 1, because("keeps-both", "unknown-charge", "keeps-one"),
			loseReply, order, forgetKeys, pressPay, pay("B"), deliver, payUnseenPage, deliver, work),
		row("lost-refund-reply", lab.GroupRefunds, 0, because("provider-refuses", "provider-refuses", "reads-refunds"),
			paid, cancel, loseReply, work, wait(time.Minute, "minute")),
		row("early-refund-notice", lab.GroupRefunds, 0, because("notice-alone", "reply-and-notice", "one-step"),
			paid, cancel, heldAtPost(work), deliver, release),
		row("no-refund-notice", lab.GroupRefunds, 0, because("waits-for-ever", "reply-is-enough", "reply-is-enough"),
			paid, cancel, work, dropNotices),
	}
}

// ending follows every scenario, so that each cashier has had its chance to put things right.
func ending() step { return inTurn(deliver, wait(time.Hour, "hour"), deliver, ship) }

// Scenarios lists the rows.
func Scenarios() (all []lab.Scenario) {
	for _, s := range scenarios() {
		all = append(all, s.Scenario)
	}
	return all
}

// ScenarioNamed reports false for an unknown name.
func ScenarioNamed(name string) (lab.Scenario, bool) {
	s, ok := named(name)
	return s.Scenario, ok
}

func named(name string) (scenario, bool) {
	all := scenarios()
	if i := slices.IndexFunc(all, func(s scenario) bool { return s.Name == name }); i >= 0 {
		return all[i], true
	}
	return scenario{}, false
}
