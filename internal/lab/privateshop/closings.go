package privateshop

import (
	"crypto/rand"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"oneorder/internal/lab/throwaway"
)

// ErrNotFound means that a private shop has been closed, or never was. Registry.Closing tells which.
var ErrNotFound = errors.New("no such private shop")

// Cause is why a private shop is gone. Its value is its message key under "closed.".
type Cause string

// The causes.
const (
	Unused    Cause = "unused"
	Replaced  Cause = "replaced" // its tester opened more than shopsPerTester, and it was their oldest
	Reset     Cause = "reset"
	Restarted Cause = "restarted"
	Unknown   Cause = "unknown" // the ID is mistyped, or the shop closed long ago
)

// Closing is what is remembered of a shop that is gone.
type Closing struct {
	Cause                   Cause
	Scheme, Cashier, Recipe string // empty if they are not known

	id string
}

// longestClose is how long a closing shop waits for its requests. Only a scheme that hangs takes so long.
const longestClose = 10 * time.Second

// closingsKept bounds the memory that closed shops take.
const closingsKept = 4096

// An ID is the mark of the process that made it, and then a secret. So a process can tell an ID from
// before a restart, although it has stored nothing.
var wellFormedID = regexp.MustCompile(`^[a-z2-7]{6}-[a-z2-7]{26}$`)

func newMark() string { return strings.ToLower(rand.Text()[:6]) + "-" }

func (r *Registry) newID() string { return r.mark + strings.ToLower(rand.Text()[:26]) }

// Closing tells what became of a shop that Use did not find.
func (r *Registry) Closing(id string) Closing {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.closings, func(c Closing) bool { return c.id == id }); i >= 0 {
		return r.closings[i]
	}
	if wellFormedID.MatchString(id) && !strings.HasPrefix(id, r.mark) {
		return Closing{Cause: Restarted}
	}
	return Closing{Cause: Unknown}
}

// close deletes a private shop, if it is open. It releases the shop's held requests and waits for
// them, so it must not be called from inside Use.
func (r *Registry) close(id string, cause Cause) {
	r.mu.Lock()
	s, open := r.shops[id]
	if open {
		r.withdraw(s, cause)
	}
	r.mu.Unlock()
	if open {
		s.shut()
	}
}

// withdraw frees a shop's place, and notes why. The caller holds r.mu, and shuts the shop after unlocking.
func (r *Registry) withdraw(s *Shop, cause Cause) {
	delete(r.shops, s.ID)
	r.closings = append(r.closings[max(0, len(r.closings)+1-closingsKept):], Closing{cause, s.Scheme.Name, s.CashierName(), s.Recipe.Name, s.ID})
}

func (s *Shop) shut() {
	s.idle.Stop()
	s.end()
	throwaway.Await(&s.users, longestClose)
	_ = s.shop.Close() // at worst its folder stays until the next start, and its keys until they expire
}
