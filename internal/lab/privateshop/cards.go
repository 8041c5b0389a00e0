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
	RefundByHand Lever = "refund-by-hand" // refunds the last charge on the provider's own site
)

// CardLevers lists them.
func CardLevers() []Lever {
	return []Lever{SendOldest, SendNewest, RepeatNotice, ForgetKeys, RefundByHand}
}

// mail is the provider's notices on their way to the shop. The shop's lock guards it.
type mail struct {
	due     []testprovider.Notice // for sendNotices
	waiting []testprovider.Notice // held, or not acknowledged
	last    *testprovider.Notice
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
	if !s.await(r.Context(), func() bool { return !s.switches[HoldReplies] }, time.After(longestHold)) || lost {
		return nil, throwaway.ErrNoReply
	}
	return reply, nil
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

func (s *Shop) notify(notice testprovider.Notice) {
	s.change(func() {
		switch {
		case s.switches[DropNotices]:
		case s.switches[HoldNotices]:
			s.mail.waiting = appendToLog(s.mail.waiting, notice)
		default:
			s.mail.due = append(s.mail.due, notice)
		}
	})
}

// sendNotices delivers what is due until the shop closes. Each notice is a request of its own.
func (s *Shop) sendNotices() {
	var due []testprovider.Notice
	take := func() bool {
		due, s.mail.due = s.mail.due, nil
		return due != nil
	}
	for s.await(s.alive, take, nil) {
		for _, notice := range due {
			s.users.Go(func() { s.deliver(notice) })
		}
	}
}

func (s *Shop) deliver(notice testprovider.Notice) {
	send := s.shop.Deliver
	if s.takeOnce(CrashNotice) {
		send = s.shop.DeliverToCrash
	}
	status, err := send(context.WithoutCancel(s.alive), notice)
	s.change(func() {
		s.mail.last = &notice
		if err != nil || status != http.StatusOK {
			s.mail.waiting = appendToLog(s.mail.waiting, notice)
		}
	})
}

// pullCardLever does nothing in a shop that takes no cards, or if the lever has nothing to act on.
func (s *Shop) pullCardLever(lever Lever) error {
	switch {
	case s.Cashier == nil:
		return nil
	case lever == ForgetKeys:
		return s.shop.Provider.ForgetKeys()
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
