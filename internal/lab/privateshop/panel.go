package privateshop

import (
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"oneorder/internal/checkout"
	"oneorder/internal/lab"
	"oneorder/models"
)

// Panel is what the tester sees beside the shop.
type Panel struct {
	lab.State        // its orders are the tester's own, without the examples
	Version   string // changes whenever the rest does
	NoRedis   bool   // Redis did not answer, so the keys are unknown
	Switches  map[Switch]bool
	Arrivals  []Arrival // newest first
	Presses   []Press   // oldest first
	Holding   bool      // there is something to Release
	CanSend   bool      // there is something to Resend
	Jumped    time.Duration

	Books       []lab.Books // of each card order, newest first
	Notices     []string    // the types of those that wait, oldest first
	Moving      int         // the notices that are on their way or being handled, unless a held reply keeps them
	HeldReplies int
}

// Arrival is one submission in the log.
type Arrival struct {
	N         int
	At        time.Time
	Other     bool           // the other browser sent it
	RequestID string         // shortened
	Address   string         // as typed, and shortened if it is long
	Outcome   models.Outcome // empty until it is decided, and for good if it never is
	Layer     checkout.Layer
	Order     models.OrderID
	Product   models.Product // of its first line, as it was afterwards
	Faults    []Switch       // that struck it, in that order
	Stage     Stage
	TimedOut  bool   // nobody released it within longestHold
	Mistake   string // why its scheme gave no result, in English

	steps int
}

// Stage is how far a submission has come.
type Stage string

// The stages.
const (
	Running Stage = "running"
	Held    Stage = "held"    // by a switch
	Waiting Stage = "waiting" // for the lock of one that is held
	Ended   Stage = "ended"
)

// logLength is how many submissions, and how many presses, a shop remembers.
const logLength = 200

func appendToLog[T any](log []T, entry T) []T {
	return append(log[max(0, len(log)+1-logLength):], entry)
}

// Panel reads the shop's state. A failing Redis costs it only the keys.
func (s *Shop) Panel(ctx context.Context) (panel Panel, err error) {
	s.mu.Lock()
	version := s.version
	panel = Panel{Switches: maps.Clone(s.switches), Holding: len(s.holds) > 0, CanSend: s.lastPost != nil, Jumped: s.jumped}
	for _, arrival := range slices.Backward(s.arrivals) {
		panel.Arrivals = append(panel.Arrivals, *arrival)
	}
	for _, press := range s.presses {
		panel.Presses = append(panel.Presses, *press)
	}
	for _, notice := range s.mail.waiting {
		panel.Notices = append(panel.Notices, string(notice.Type))
	}
	panel.Moving, panel.HeldReplies = len(s.mail.following)+len(s.mail.due)+s.mail.moving, s.heldReplies
	s.mu.Unlock()
	if s.Cashier != nil {
		if panel.Books, err = s.shop.Books(ctx); err != nil {
			return panel, err
		}
	}
	panel.Keys, panel.NoRedis = s.keys()
	panel.Orders, err = s.shop.Store.StandingOrders(ctx, s.lastExample)
	// A key expires, and Redis fails, with no request to count the change.
	panel.Version = fmt.Sprintf("%d-%x", version, crc32.ChecksumIEEE(fmt.Append(nil, panel.State, panel.NoRedis, panel.Books)))
	return panel, err
}

// redisPatience keeps the panel's buttons usable while Redis hangs, since a press waits for the poll before it.
const redisPatience = time.Second

// keys shares one read between all who ask, so that polls do not pile up on a Redis that hangs.
func (s *Shop) keys() (keys []string, noRedis bool) {
	read := s.keyReads.DoChan("", func() (any, error) {
		if err := s.shop.ExpireKeys(); err != nil { // after a jump, the shop's clock is ahead of Redis's
			return nil, err
		}
		return s.shop.Keys()
	})
	select {
	case result := <-read:
		keys, _ = result.Val.([]string)
		return keys, result.Err != nil
	case <-time.After(redisPatience):
		return nil, true
	}
}
