package privateshop

import (
	"context"
	"net/http"
	"strings"
	"time"

	"oneorder/handlers"
	"oneorder/internal/stripe/testprovider"
)

// mail is the provider's notices on their way to the shop. The shop's lock guards it.
type mail struct {
	due     []testprovider.Notice // for sendNotices
	waiting []testprovider.Notice // held, or not acknowledged
	last    *testprovider.Notice
	moving  int // being handled by the shop, and not waiting for a held reply

	returning *time.Timer           // runs while a shopper is on the way back from paying
	following []testprovider.Notice // due when that shopper is back
}

// noticeKey marks the context of a notice's request.
type noticeKey struct{}

func (s *Shop) notify(notice testprovider.Notice) {
	s.change(func() {
		switch {
		case s.switches[DropNotices]:
		case s.switches[HoldNotices]:
			s.mail.waiting = appendToLog(s.mail.waiting, notice)
		case s.mail.returning != nil:
			s.mail.following = append(s.mail.following, notice)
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
		s.mail.moving += len(due)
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
	s.change(func() { s.mail.last = &notice })
	status, err := send(context.WithValue(context.WithoutCancel(s.alive), noticeKey{}, true), notice)
	s.change(func() {
		s.mail.moving--
		if err != nil || status != http.StatusOK {
			s.mail.waiting = appendToLog(s.mail.waiting, notice)
		}
	})
}

// longestReturn is how long a notice waits for a shopper who has paid, and may never come back.
const longestReturn = 10 * time.Second

// noticesFollow keeps the notice of a payment behind the shopper's return, as in the grid. Otherwise the
// two would race, and the same clicks could end in different books. Call done with the request's reply.
func (s *Shop) noticesFollow(r *http.Request) (done func(reply http.Header)) {
	pays := r.Method == http.MethodPost && strings.HasPrefix(r.URL.Path, handlers.TestProviderPath+"/")
	if pays {
		s.change(func() {
			if s.mail.returning == nil {
				s.mail.returning = time.AfterFunc(longestReturn, s.endReturn)
			}
		})
	}
	return func(reply http.Header) {
		if isReturn(r.URL.Path) || pays && !isReturn(reply.Get("Location")) {
			s.endReturn()
		}
	}
}

func isReturn(address string) bool { return strings.Contains(address, "/return/") }

func (s *Shop) endReturn() {
	s.change(func() {
		if m := &s.mail; m.returning != nil {
			m.returning.Stop()
			m.due, m.following, m.returning = append(m.due, m.following...), nil, nil
		}
	})
}
