package privateshop

import (
	"cmp"
	"slices"

	"oneorder/internal/stripe/testprovider"
)

// The levers of a shop that takes cards.
const (
	SendOldest   Lever = "send-oldest" // delivers one of the notices that wait
	SendNewest   Lever = "send-newest"
	RepeatNotice Lever = "repeat-notice" // delivers the last notice again, five times at once
	ForgetKeys   Lever = "forget-keys"
	PayByHand    Lever = "pay-by-hand"    // pays the oldest open page, as a shopper who does not come back
	RefundByHand Lever = "refund-by-hand" // refunds the last charge on the provider's own site
)

// CardLevers lists them.
func CardLevers() []Lever {
	return []Lever{SendOldest, SendNewest, RepeatNotice, ForgetKeys, PayByHand, RefundByHand}
}

// pullCardLever does nothing in a shop that takes no cards, or if the lever has nothing to act on.
func (s *Shop) pullCardLever(lever Lever) error {
	switch {
	case s.Cashier == nil:
		return nil
	case lever == ForgetKeys:
		return s.shop.Provider.ForgetKeys()
	case lever == PayByHand:
		return s.payByHand()
	case lever == RefundByHand:
		return s.refundByHand()
	}
	s.change(func() {
		m := &s.mail
		n := len(m.waiting)
		switch {
		case lever == RepeatNotice && m.last != nil:
			m.due = append(m.due, slices.Repeat([]testprovider.Notice{*m.last}, 5)...)
		case lever == SendOldest && n > 0:
			m.due, m.waiting = append(m.due, m.waiting[0]), m.waiting[1:]
		case lever == SendNewest && n > 0:
			m.due, m.waiting = append(m.due, m.waiting[n-1]), m.waiting[:n-1]
		}
	})
	return nil
}

func (s *Shop) payByHand() error {
	books, err := s.shop.Provider.Books()
	for _, session := range books.Sessions {
		if session.Status == "open" {
			_, refusal := s.shop.Provider.Pay(session.ID)
			return cmp.Or(err, refusal)
		}
	}
	return err
}

func (s *Shop) refundByHand() error {
	books, err := s.shop.Provider.Books()
	for _, session := range slices.Backward(books.Sessions) {
		refunded := func(r testprovider.Refund) bool { return r.PaymentIntent == *session.PaymentIntent }
		if session.Paid() && !slices.ContainsFunc(books.Refunds, refunded) {
			_, refusal := s.shop.Provider.RefundByHand(*session.PaymentIntent, session.Amount)
			return cmp.Or(err, refusal)
		}
	}
	return err
}
