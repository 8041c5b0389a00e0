package privateshop

import (
	"context"
	"net/http"
	"time"

	"oneorder/internal/lab/throwaway"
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

func (s *Shop) cards() *throwaway.Cards {
	if s.Cashier == nil {
		return nil
	}
	return &throwaway.Cards{Cashier: s.Cashier, Call: s.call, Notify: s.notify}
}

// call is the network between the shop and the provider, which the switches above break.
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
