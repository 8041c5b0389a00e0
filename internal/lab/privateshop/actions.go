package privateshop

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"time"

	"oneorder/internal/lab/throwaway"
)

// Lever is a kind of button on the panel. Its value is the button's name.
type Lever string

// The levers.
const (
	On           Lever = "on"
	Off          Lever = "off"
	Resend       Lever = "resend"  // sends the tester's last submission again, N times at once
	Jump         Lever = "jump"    // moves the shop's clock N minutes forward, and expires its keys to match
	Flush        Lever = "flush"   // deletes the shop's keys from Redis
	OtherBrowser Lever = "other"   // has a browser with no cookies order
	Release      Lever = "release" // lets every held request go on
)

// MaxResend is the most copies that Resend sends.
const MaxResend = 50

// Action is what one button of the panel does.
type Action struct {
	Lever  Lever
	Switch Switch // for On and Off
	N      int    // for Resend and Jump
}

// Press is an action that the tester took.
type Press struct {
	Action
	At      time.Time
	NoRedis bool // it failed, because Redis did not answer

	view string
}

// Do takes an action, and does not wait for the requests that it sends. view names the drawing of the
// panel whose button was pressed, so that a double click counts once. If it is empty, every press counts.
func (s *Shop) Do(view string, action Action) (err error) {
	press, repeated := &Press{Action: action, At: time.Now(), view: view}, false
	s.change(func() {
		if n := len(s.presses); n > 0 && view != "" {
			repeated = s.presses[n-1].view == view && s.presses[n-1].Action == action
		}
		if !repeated {
			s.presses = appendToLog(s.presses, press)
		}
	})
	if repeated {
		return nil
	}
	switch action.Lever {
	case On, Off:
		s.change(func() { s.switches[action.Switch] = action.Lever == On })
	case Resend:
		s.resend(action.N)
	case Jump:
		err = s.jump(time.Duration(action.N) * time.Minute)
	case Flush:
		err = s.shop.DropKeys("")
	case OtherBrowser:
		s.users.Go(s.orderFromOtherBrowser)
	case Release:
		s.release()
	default:
		err = s.pullCardLever(action.Lever)
	}
	if errors.Is(err, throwaway.ErrNoRedis) {
		s.change(func() { press.NoRedis = true })
	}
	return err
}

func (s *Shop) resend(copies int) {
	var post func() *http.Request
	s.change(func() { post = s.lastPost })
	for i := 0; i < min(copies, MaxResend) && post != nil; i++ {
		s.users.Go(func() { s.Serve(httptest.NewRecorder(), post()) })
	}
}

func (s *Shop) jump(d time.Duration) error {
	s.clock.Jump(d)
	s.change(func() { s.jumped += d })
	err := s.shop.ExpireKeys()
	if s.Cashier != nil {
		err = errors.Join(err, s.shop.ExpirePages())
	}
	return err
}
