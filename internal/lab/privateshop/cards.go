package privateshop

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"oneorder/internal/lab/throwaway"
	"oneorder/internal/stripe/testprovider"
)

// The switches of a shop that takes cards. The first two strike once, and the others stay on.
const (
	LoseReply    Switch = "lose-reply"   // to the next call that changes something at the provider
	CrashNotice  Switch = "crash-notice" // the shop dies while it books the next notice, which then waits
	ProviderDown Switch = "provider-down"
	HoldReplies  Switch = "hold-replies" // the provider acts, and its replies wait until this is turned off
	HoldNotices  Switch = "hold-notices"
	DropNotices  Switch = "drop-notices"
)

// CardSwitches lists them.
func CardSwitches() []Switch {
	return []Switch{LoseReply, CrashNotice, ProviderDown, HoldReplies, HoldNotices, DropNotices}
}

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

func (s *Shop) cards() *throwaway.Cards {
	if s.Cashier == nil {
		return nil
	}
	return &throwaway.Cards{Cashier: s.Cashier, Call: s.call, Notify: s.notify}
}

// takeOnce reports whether a switch is on, and turns it off.
func (s *Shop) takeOnce(which Switch) (on bool) {
	s.change(func() { on, s.switches[which] = s.switches[which], false })
	return on
}

func (s *Shop) call(r *http.Request, api http.RoundTripper) (*http.Response, error) {
	if s.isOn(ProviderDown) {
		return nil, throwaway.ErrNoReply
	}
	reply, err := api.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	lost := r.Method == http.MethodPost && s.takeOnce(LoseReply)
	if s.isOn(HoldReplies) && !s.holdReply(r.Context()) || lost {
		return nil, throwaway.ErrNoReply
	}
	return reply, nil
}

// holdReply returns true when the tester lets the reply through, and false if the caller has given up by then.
func (s *Shop) holdReply(ctx context.Context) bool {
	count := func(n int) {
		s.change(func() {
			s.heldReplies += n
			if ctx.Value(noticeKey{}) != nil {
				s.mail.moving -= n
			}
		})
	}
	count(1)
	defer count(-1)
	return s.await(ctx, func() bool { return !s.switches[HoldReplies] }, time.After(longestHold))
}

// await returns true once ready does, which runs under the lock. It gives up when ctx or the shop ends, or at the limit.
func (s *Shop) await(ctx context.Context, ready func() bool, limit <-chan time.Time) bool {
	for {
		s.mu.Lock()
		done, changed := ready(), s.changed
		s.mu.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
			continue
		case <-ctx.Done():
		case <-s.alive.Done():
		case <-limit:
		}
		return false
	}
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
		if lever == RepeatNotice && m.last != nil {
			m.due = append(m.due, slices.Repeat([]testprovider.Notice{*m.last}, 5)...)
		} else if n := len(m.waiting); lever == SendOldest && n > 0 {
			m.due, m.waiting = append(m.due, m.waiting[0]), m.waiting[1:]
		} else if lever == SendNewest && n > 0 {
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
