package handlers

import (
	"context"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"oneorder/internal/clock"
)

// signInLimiter limits guesses at passwords, for each instance. --rate-limit does not switch it off.
//
// Only a wrong password counts, but that is known only after the check. If attempts were counted
// afterwards, a thousand parallel guesses would all be checked. If they were counted beforehand,
// parallel sign-ins with the right password would be refused. So no more attempts run at once than
// there are guesses left, and the others wait to see how those end.
type signInLimiter struct {
	clock clock.Clock

	mu         sync.Mutex
	allowances *lru.Cache[string, *allowance]
	finished   chan struct{} // closed and replaced whenever an attempt ends
}

// limit applies to one client, one account, or one client at one account.
type limit struct {
	key      string
	guesses  int           // to begin with
	interval time.Duration // after which one more is allowed
}

// allowance is what is left under a limit.
type allowance struct {
	guesses *rate.Limiter
	running int // attempts that may yet use up a guess each
}

func newSignInLimiter(c clock.Clock) *signInLimiter {
	allowances, _ := lru.New[string, *allowance](100_000) // It fails only for a size below one.
	return &signInLimiter{clock: c, allowances: allowances, finished: make(chan struct{})}
}

// signIn returns when a password may be checked, or with errAttempts if no guess is left. After the
// check, the caller must call finish.
func (l *signInLimiter) signIn(ctx context.Context, client, email string) (finish func(wrong bool), err error) {
	for {
		held, wait, err := l.begin(client, email)
		if err != nil {
			return nil, err
		} else if wait == nil {
			return func(wrong bool) { l.finish(held, wrong) }, nil
		}
		select {
		case <-wait:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// begin sets a guess aside in each allowance. If running attempts hold all that are left, it returns
// a channel to wait on instead.
func (l *signInLimiter) begin(client, email string) (held []*allowance, wait <-chan struct{}, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// The tightest limit is on one client at one account, so that one stranger cannot lock its owner out.
	limits := []limit{
		{"pair " + client + " " + email, 10, 30 * time.Second},
		{"client " + client, 60, 2 * time.Second},
		{"account " + email, 100, 5 * time.Second},
	}
	// A client that is refused must not make new allowances, which would push old ones out of the cache.
	now := l.clock.Now()
	for _, limit := range limits {
		a, known := l.allowances.Get(limit.key)
		if !known {
			continue
		}
		left := int(a.guesses.TokensAt(now))
		if left < 1 {
			return nil, nil, errAttempts
		} else if a.running >= left {
			wait = l.finished
		}
	}
	if wait != nil {
		return nil, wait, nil
	}
	for _, limit := range limits {
		a := l.allowance(limit)
		a.running++
		held = append(held, a)
	}
	return held, nil, nil
}

func (l *signInLimiter) finish(held []*allowance, wrong bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, a := range held {
		a.running--
		if wrong {
			a.guesses.ReserveN(l.clock.Now(), 1)
		}
	}
	close(l.finished)
	l.finished = make(chan struct{})
}

// signUp counts every sign-up, because each costs a password hash.
func (l *signInLimiter) signUp(client string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.allowance(limit{"sign-up " + client, 100, time.Second}).guesses.AllowN(l.clock.Now(), 1) {
		return errAttempts
	}
	return nil
}

func (l *signInLimiter) allowance(of limit) *allowance {
	a, known := l.allowances.Get(of.key)
	if !known {
		a = &allowance{guesses: rate.NewLimiter(rate.Every(of.interval), of.guesses)}
		l.allowances.Add(of.key, a)
	}
	return a
}
