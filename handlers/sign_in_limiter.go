package handlers

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"oneorder/internal/clock"
)

// signInLimiter limits guesses at passwords, for each instance. --rate-limit does not switch it off.
type signInLimiter struct {
	clock    clock.Clock
	limiters *lru.Cache[string, *rate.Limiter]
}

type allowance struct {
	key   string
	burst int
	every time.Duration
}

func newSignInLimiter(c clock.Clock) *signInLimiter {
	limiters, _ := lru.New[string, *rate.Limiter](100_000) // fails only for no size
	return &signInLimiter{c, limiters}
}

// signIn counts an attempt before it is made, so that parallel guesses count too. Only a wrong
// password should stay counted. The tightest limit is on one client's guesses at one account, so
// that a single stranger cannot lock its owner out.
func (a *signInLimiter) signIn(client, email string) (forgive func(), err error) {
	return a.spend(
		allowance{"pair " + client + " " + email, 10, 30 * time.Second},
		allowance{"client " + client, 60, 2 * time.Second},
		allowance{"account " + email, 100, 5 * time.Second},
	)
}

func (a *signInLimiter) signUp(client string) error {
	_, err := a.spend(allowance{"sign-up " + client, 100, time.Second})
	return err
}

func (a *signInLimiter) spend(allowances ...allowance) (refund func(), err error) {
	now := a.clock.Now()
	var spent []*rate.Reservation
	refund = func() {
		for _, reservation := range spent {
			reservation.CancelAt(now)
		}
	}
	for _, allowed := range allowances {
		limiter := rate.NewLimiter(rate.Every(allowed.every), allowed.burst)
		if known, ok, _ := a.limiters.PeekOrAdd(allowed.key, limiter); ok {
			limiter = known
		}
		reservation := limiter.ReserveN(now, 1)
		if spent = append(spent, reservation); reservation.DelayFrom(now) > 0 {
			refund()
			return nil, errAttempts
		}
	}
	return refund, nil
}
