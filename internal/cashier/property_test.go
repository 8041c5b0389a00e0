package cashier_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"oneorder/internal/stripe/testprovider"
	"oneorder/internal/testkit/shoptest"
)

// Whatever shoppers, the network and the clock do, the books agree once the faults stop.
func TestTheBooksAgreeAfterAnyHistory(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s, random := shoptest.Embedded().StartWithCards(t), rand.New(rand.NewPCG(seed, 0))
			var calls atomic.Uint64
			s.Provider.OnCall.Set(func(w http.ResponseWriter, r *http.Request, api http.Handler) {
				failures := []func(http.ResponseWriter, *http.Request, http.Handler){shoptest.LoseReply, shoptest.Down, shoptest.ReplayFailure}
				if i := rand.New(rand.NewPCG(seed, calls.Add(1))).IntN(8); i < len(failures) {
					failures[i](w, r, api)
				} else {
					api.ServeHTTP(w, r)
				}
			})
			orders, notices := []shoptest.CardOrder{s.CardOrder("mug")}, []testprovider.Notice{}
			for range 150 {
				order := &orders[max(0, len(orders)-1-random.IntN(3))]
				notices = append(notices, s.Provider.Notices()...)
				switch random.IntN(12) {
				case 0:
					orders = append(orders, s.CardOrder("mug"))
				case 1, 2:
					if session := shoptest.SessionOf(order.PressPay()); session != "" {
						order.Session = session
					}
				case 3, 4:
					_, _ = s.Provider.Pay(order.Session) // it may have none, or one that has expired
				case 5:
					order.Cancel()
				case 6, 7:
					if len(notices) > 0 {
						s.Provider.Deliver(instance(s, random.Int()), notices[random.IntN(len(notices))])
					}
				case 8:
					assert.NoError(t, s.Provider.ForgetKeys())
				default:
					s.Jump([]time.Duration{0, soon, 11 * time.Minute}[random.IntN(3)])
					_ = instance(s, random.Int()).Cashier.Work(t.Context()) // some calls fail
				}
			}

			s.Provider.OnCall.Clear()
			s.SettleAfter(24 * time.Hour)
			assertKeeps(t, s, s.Int("SELECT count(*) FROM orders WHERE status = 'placed'"))
			assert.Zero(t, s.Int("SELECT count(*) FROM orders WHERE payment = 'refunding'"))
			assert.NotEmpty(t, s.Provider.Books().Refunds)
		})
	}
}
