//go:build unix

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/stripe/testprovider"
)

func paidSession(name string) testprovider.Session {
	return testprovider.Session{ID: "cs" + name, Reference: name, Status: "complete", PaymentStatus: "paid", Amount: 900, PaymentIntent: new("pi" + name)}
}

// replacedOrder is a paid order A that was refunded, and the paid order B that replaced it.
func replacedOrder() (*intent, stored) {
	i := &intent{
		Payment: "card", pages: []paymentPage{{"A", "/pay/csa"}, {"B", "/pay/csb"}},
		paid: []string{"csa", "csb"}, sights: []sight{{"A", "paid", true}, {"B", "confirming", true}},
	}
	return i, stored{
		orders:   []*order{{number: "A", cents: 900, payment: "refunded", cancelled: true}, {number: "B", cents: 900, payment: "paid"}},
		attempts: []attempt{{"A", "a", "paid", "csa", "pia", 900}, {"B", "b", "paid", "csb", "pib", 900}},
		refunds:  []refund{{"A", "pia", "re", "succeeded", 900}},
		provider: testprovider.Books{
			Sessions: []testprovider.Session{paidSession("a"), paidSession("b")},
			Refunds:  []testprovider.Refund{{ID: "re", PaymentIntent: "pia", Status: "succeeded", Amount: 900}},
		},
	}
}

func TestEachRuleOfTheBooksCanFail(t *testing.T) {
	i, s := replacedOrder()
	assert.Empty(t, balance([]*intent{i}, s))

	for name, row := range map[string]struct {
		spoil func(*intent, *stored)
		want  rule
	}{
		"a second charge, in both books": {func(i *intent, s *stored) {
			s.provider.Sessions, i.paid = append(s.provider.Sessions, paidSession("c")), append(i.paid, "csc")
			s.attempts = append(s.attempts, attempt{"B", "c", "paid", "csc", "pic", 900})
		}, chargedOnce},
		"a refund missing from both books": {func(_ *intent, s *stored) { s.refunds, s.provider.Refunds = nil, nil }, refundedOnce},
		"a refund that is a cent short":    {func(_ *intent, s *stored) { s.refunds[0].cents, s.provider.Refunds[0].Amount = 899, 899 }, refundedOnce},
		"a charge of another amount":       {func(_ *intent, s *stored) { s.orders[1].cents++ }, chargedOnce},
		"a charge that nobody made":        {func(i *intent, _ *stored) { i.paid = i.paid[:1] }, chargedOnce},
		"a refund that the shop lacks":     {func(_ *intent, s *stored) { s.refunds = nil }, booksAgree},
		"a refund that the shop invented":  {func(_ *intent, s *stored) { s.provider.Refunds = nil }, booksAgree},
		"a charge that the shop lacks":     {func(_ *intent, s *stored) { s.attempts[1].state = "open" }, booksAgree},
		"a charge that the shop invented":  {func(_ *intent, s *stored) { s.attempts = append(s.attempts, attempt{id: "c", state: "paid"}) }, booksAgree},
		"a paid order called unpaid":       {func(_ *intent, s *stored) { s.orders[1].payment = "unpaid" }, booksAgree},
		"a cancelled order's open page": {func(_ *intent, s *stored) {
			s.provider.Sessions[0] = testprovider.Session{ID: "csa", Reference: "a", Status: "open"}
		}, pagesClosed},
		"two pages":           {func(i *intent, _ *stored) { i.sawPage("B", "/pay/csc") }, onePage},
		"a failed refund":     {func(_ *intent, s *stored) { s.forPerson = []string{"A refund-failed"} }, nobodyNeeded},
		"unpaid after paying": {func(i *intent, _ *stored) { i.sights[1].stage = "unpaid" }, shownIsTrue},
	} {
		i, s := replacedOrder()
		row.spoil(i, &s)
		assert.Contains(t, rulesOf(balance([]*intent{i}, s)), row.want, name)
	}
}
