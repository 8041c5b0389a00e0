package handlers_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/cache"
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

// Each seed is one story of submits, repeats, edits, cancels and faults, several of them at once.
func TestAnyInterleavingKeepsThePromiseAndTheStock(t *testing.T) {
	shoptest.OnEachBackend(t, func(t *testing.T, backend shoptest.Backend) {
		outcomes := map[string]int{}
		for seed := range uint64(8) {
			t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
				s := &story{t: t, shop: backend.Start(t), random: rand.New(rand.NewPCG(seed, 0)), confirmed: map[string]told{}, outcomes: outcomes}
				s.run()
			})
		}
		for _, outcome := range []string{"placed", "replayed", "edited", "ask", "sold-out", "expired", "unknown"} {
			assert.Positive(t, outcomes[outcome], "no story reached %q", outcome)
		}
	})
}

type story struct {
	t        *testing.T
	shop     *shoptest.Shop
	random   *rand.Rand
	browsers []shoptest.Browser
	forms    []heldForm

	mu        sync.Mutex
	confirmed map[string]told // by request ID
	outcomes  map[string]int
}

type heldForm struct {
	browser shoptest.Browser
	shopper.Form
}

type told struct{ number, address string }

func (s *story) run() {
	const opening = 12
	s.shop.SetStock("mug", opening)
	s.shop.OnSleep.Set(func(time.Duration) {})
	s.browsers = []shoptest.Browser{s.shop.Browser(), s.shop.Browser()}
	for range 30 {
		b := s.browsers[s.random.IntN(2)]
		if s.random.IntN(2) == 0 {
			b.Post("/cart/line", "remove", "mug")
		}
		s.forms = append(s.forms, heldForm{b, b.Fill("mug")})
		steps := []func(){s.step(), s.step(), s.step(), s.step()}
		shoptest.Together(len(steps), func(i int) bool { steps[i](); return true })
		require.Equal(s.t, opening, s.shop.Units("mug"))
	}

	for id, told := range s.confirmed {
		assert.Equal(s.t, []string{told.number + told.address}, s.shop.Strings("SELECT number || address FROM orders WHERE request_id = ?", id))
	}
	assert.Zero(s.t, s.shop.Int(`SELECT count(*) FROM orders a JOIN orders b ON a.shopper_id = b.shopper_id AND a.address = b.address
		AND a.total_cents = b.total_cents AND a.id < b.id AND b.placed_at - a.placed_at < 7200000
		WHERE a.status = 'placed' AND b.repeat_of = 0`), "a look-alike was placed without a question")
}

// step draws all its choices before it runs, so that the seed alone decides them.
func (s *story) step() func() {
	form := s.forms[max(0, len(s.forms)-1-s.random.IntN(4))]
	order := models.OrderID(1 + s.random.IntN(len(s.forms))).Number()
	yes := s.random.IntN(2) == 0
	switch n := s.random.IntN(30); {
	case n < 12:
		return func() { s.submit(form.browser, form.Form, yes) }
	case n < 15:
		return func() { s.submit(form.browser.Deaf(), form.Form, false) }
	case n < 19:
		return func() { s.submit(form.browser, form.With("address", "Another door"), yes) }
	case n < 22:
		return func() { form.browser.Post("/orders/" + order + "/cancel") }
	case n < 24:
		return func() { s.shop.DropKeys("*") }
	case n < 25:
		return func() { s.shop.OnRedis.Set(func([]*cache.Command, func() error) error { return errBroken }) }
	case n < 27:
		return func() { s.shop.OnRedis.Clear(); s.shop.Jump(2 * time.Second) }
	case n < 28:
		return func() { s.shop.Jump(61 * time.Minute) }
	}
	return func() {
		s.shop.OnSave.Set(func(save func() (models.Decision, error)) (models.Decision, error) {
			s.shop.OnSave.Clear()
			if yes {
				_, _ = save()
			}
			return models.Decision{}, errBroken
		})
	}
}

func (s *story) submit(b shoptest.Browser, form shopper.Form, sayYes bool) {
	id, _, _ := strings.Cut(form.Values.Get("request_id"), ".")
	s.mu.Lock()
	before, known := s.confirmed[id]
	s.mu.Unlock()
	page := b.Submit(form)
	now := told{page.Order(), form.Values.Get("address")}

	s.mu.Lock()
	s.outcomes[page.Outcome()]++
	if page.IsOrder() {
		if earlier, ok := s.confirmed[id]; ok {
			assert.Equal(s.t, earlier, now, "one ID, two confirmations")
		}
		s.confirmed[id] = now
	}
	s.mu.Unlock()
	if known && page.Outcome() != "unknown" {
		assert.Equal(s.t, before.number, now.number, "a repeat did not get its order")
	}
	if sayYes && page.Outcome() == "ask" {
		s.submit(b, page.Press("[name=again]"), false)
	}
}
