//go:build unix

package main

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"time"

	"oneorder/internal/faults"
)

// answerBadly spoils about one call in twelve.
func answerBadly(w http.ResponseWriter, r *http.Request, api http.Handler) {
	act := func() { api.ServeHTTP(httptest.NewRecorder(), r) }
	// Stripe stores a failure under its key, whether it had acted or not. Here the key alone decides
	// that, so it stays the same after a restart.
	key := r.Header.Get("Idempotency-Key")
	if lot := crc32.ChecksumIEEE([]byte(key)) % 200; key != "" && lot < 2 {
		if lot == 0 {
			act()
		}
		w.Header().Set("Idempotent-Replayed", "true")
		refuse(w, http.StatusInternalServerError)
		return
	}
	switch rand.IntN(100) {
	case 0, 1, 2:
		act()
		faults.HangUp()
	case 3:
		faults.HangUp()
	case 4:
		refuse(w, http.StatusConflict)
	case 5:
		refuse(w, http.StatusTooManyRequests)
	case 6:
		refuse(w, http.StatusInternalServerError)
	case 7:
		act()
		refuse(w, http.StatusInternalServerError)
	default:
		api.ServeHTTP(w, r)
	}
}

func refuse(w http.ResponseWriter, status int) {
	w.WriteHeader(status)
	fmt.Fprint(w, `{"error": {"type": "api_error", "message": "The provider is not well."}}`)
}

// drawDeliveries returns when a notice is sent: a fifth never, and a fifth twice. Half of the
// deliveries are late, so later notices overtake them.
func drawDeliveries() (delays []time.Duration) {
	for range []int{0, 1, 1, 1, 2}[rand.IntN(5)] {
		delays = append(delays, time.Duration(rand.IntN(2))*rand.N(2*time.Second))
	}
	return delays
}
