//go:build unix

package main

import (
	"slices"

	"oneorder/internal/stripe/testprovider"
)

const (
	chargedOnce  rule = "charged once"
	refundedOnce rule = "refunded once"
	booksAgree   rule = "the books agree"
	pagesClosed  rule = "no payment page left open"
	onePage      rule = "one payment page"
	nobodyNeeded rule = "nothing for a person"
	shownIsTrue  rule = "what was shown of a payment is true"
)

// account is one order's money at the provider.
type account struct {
	charges []charge
	open    []string // the sessions that the shop knows and that can still be paid
}

type charge struct {
	testprovider.Session
	refunds []testprovider.Refund
}

// balance holds the provider's books against the shop's, and both against what the shoppers did and saw.
func balance(intents []*intent, s stored) (found violations) {
	accounts := s.matchCharges(s.matchRefunds(&found), &found)
	byNumber := map[string]*order{}
	for _, o := range s.orders {
		byNumber[o.number] = o
		accounts[o.number].check(o, &found)
	}
	for _, i := range intents {
		i.checkPayment(byNumber, accounts, &found)
	}
	for _, entry := range s.forPerson {
		found.unless(false, nobodyNeeded, "%s", entry)
	}
	return found
}

// matchRefunds returns the provider's refunds by charge.
func (b books) matchRefunds(found *violations) map[string][]testprovider.Refund {
	byCharge, unmatched := map[string][]testprovider.Refund{}, map[string]testprovider.Refund{}
	for _, r := range b.provider.Refunds {
		byCharge[r.PaymentIntent], unmatched[r.ID] = append(byCharge[r.PaymentIntent], r), r
	}
	for _, r := range b.refunds {
		theirs := unmatched[r.id]
		found.unless(r == refund{r.order, theirs.PaymentIntent, theirs.ID, theirs.Status, theirs.Amount}, booksAgree, "the shop has refund %v, the provider %v", r, theirs)
		delete(unmatched, r.id)
	}
	for id := range unmatched {
		found.unless(false, booksAgree, "the shop lacks refund %s", id)
	}
	return byCharge
}

// matchCharges returns the accounts by order number.
func (b books) matchCharges(refunds map[string][]testprovider.Refund, found *violations) map[string]account {
	attempts, accounts, matched := map[string]attempt{}, map[string]account{}, map[string]bool{}
	for _, a := range b.attempts {
		attempts[a.id] = a
	}
	for _, s := range b.provider.Sessions {
		a, known := attempts[s.Reference]
		found.unless(known, booksAgree, "session %s belongs to no attempt", s.ID)
		money := accounts[a.order]
		switch {
		case s.Paid():
			matched[a.id] = true
			found.unless(a == attempt{a.order, a.id, "paid", s.ID, *s.PaymentIntent, s.Amount}, booksAgree, "%s took %d cents, and the shop has %v", s.ID, s.Amount, a)
			money.charges = append(money.charges, charge{s, refunds[*s.PaymentIntent]})
		case a.state == "ended" && a.session == "": // the shop never learned its address, so no shopper did
		case s.Status == "open":
			money.open = append(money.open, s.ID)
		}
		accounts[a.order] = money
	}
	for _, a := range b.attempts {
		found.unless(a.state != "paid" || matched[a.id], booksAgree, "the provider lacks the charge of %v", a)
	}
	return accounts
}

func (a account) check(o *order, found *violations) {
	kept := 0
	for _, c := range a.charges {
		found.unless(c.Amount == o.cents, chargedOnce, "%s costs %d cents, and was charged %d", o.number, o.cents, c.Amount)
		if len(c.refunds) == 0 {
			kept++
		} else {
			found.unless(len(c.refunds) == 1 && c.refunds[0].Amount == c.Amount, refundedOnce, "%s has the refunds %v", o.number, c.refunds)
		}
	}
	want := "unpaid"
	switch {
	case o.payment == "" && len(a.charges) == 0:
		want = ""
	case len(a.charges) > 0 && o.cancelled:
		want = "refunded"
		found.unless(kept == 0, refundedOnce, "%s is cancelled, and keeps %d charges", o.number, kept)
	case len(a.charges) > 0:
		want = "paid"
		found.unless(kept == 1, chargedOnce, "%s stands, and keeps %d charges", o.number, kept)
	}
	found.unless(o.payment == want, booksAgree, "%s is %q, not %q", o.number, o.payment, want)
	found.unless(len(a.open) == 0 || len(a.open) == 1 && want == "unpaid" && !o.cancelled, pagesClosed, "%s can be paid at %v", o.number, a.open)
}

func (i *intent) checkPayment(orders map[string]*order, accounts map[string]account, found *violations) {
	var charged []string
	for n, p := range i.pages {
		found.unless(slices.IndexFunc(i.pages, func(q paymentPage) bool { return q.number == p.number }) == n, onePage, "%s had several of %v", p.number, i.pages)
		for _, c := range accounts[p.number].charges {
			charged = append(charged, c.ID)
		}
	}
	found.unless(slices.Equal(charged, i.paid), chargedOnce, "%s paid at %v, and was charged at %v", i.Address, i.paid, charged)
	for _, c := range i.confirmed {
		if o := orders[c.number]; o != nil {
			found.unless(i.byCard() == (o.payment != ""), toldIsStored, "%s is paid in the wrong way", o.number)
		}
	}
	for _, s := range i.sights {
		o, wasCharged := orders[s.number], len(accounts[s.number].charges) > 0
		found.unless(o != nil && s.fits(wasCharged, o.cancelled), shownIsTrue, "%s was shown as %q", s.number, s.stage)
	}
}

// fits reports whether the sight can have been true of an order that ended like this.
func (s sight) fits(wasCharged, cancelled bool) bool {
	switch s.stage {
	case "paid", "confirming":
		return wasCharged
	case "refunding", "refunded":
		return wasCharged && cancelled
	case "closing":
		return cancelled
	case "not-charged":
		return cancelled && !wasCharged
	case "unpaid":
		return !s.backFromPaying
	}
	return false
}
