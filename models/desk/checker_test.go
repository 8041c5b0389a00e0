package desk_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
	"oneorder/internal/testkit/storetest"
	"oneorder/models"
	"oneorder/models/desk"
)

func TestWhatTheDeskSuspects(t *testing.T) {
	for name, between := range map[string]int{"among the newest": 0, "through the index": 600} {
		t.Run(name, func(t *testing.T) {
			storetest.Each(t, func(t *testing.T, s store) {
				account, err := s.Accounts.SignUp(t.Context(), "a@example.com", "password")
				require.NoError(t, err)
				require.NoError(t, s.AdoptGuest(t.Context(), account.ID, "guest"))
				rows := []struct {
					first, second buyer
					want          desk.Reasons
				}{
					{buyer{Phone: "old"}, buyer{Phone: "old"}, 0}, // over 48 hours
					{buyer{Phone: "cancelled"}, buyer{Phone: "cancelled"}, 0},
					{buyer{Shopper: "a"}, buyer{Shopper: "a", Name: "Another"}, desk.SameCustomer},
					{buyer{Shopper: "guest"}, buyer{Shopper: string(account.ID), Name: "Another"}, desk.SameCustomer},
					{buyer{Phone: "p"}, buyer{Phone: "p"}, desk.SamePhone | desk.SameName},
					{buyer{Phone: "q", Address: "1 Elm St"}, buyer{Phone: "q", Address: "1 Elm Street", Name: "Another"}, desk.SamePhone | desk.SameAddress},
					{buyer{Phone: "+5491123451111;", Name: "Ann Holt"}, buyer{Phone: "+541123451111;", Name: "A. Holt"}, desk.SamePhone | desk.SimilarName},
					{buyer{Name: "Jon Ash", Address: "2 Oak Rd"}, buyer{Name: "Ash, John", Address: "2 Oak Rd, Leeds"}, desk.SimilarName | desk.SimilarAddress},
					{buyer{Shopper: "b", Phone: "r", Address: "3 Elm St"}, buyer{Shopper: "b", Phone: "r", Address: "3 Elm St", SKU: "lamp"}, 0},
					{buyer{Name: "One Name"}, buyer{Name: "One Name"}, 0},
					{buyer{Phone: "office"}, buyer{Phone: "office", Name: "Another"}, 0},
					{buyer{Address: "4 Locker Row"}, buyer{Address: "4 Locker Row", Name: "Another"}, 0},
				}
				for i, row := range rows {
					row.first.N = i
					s.Place(row.first)
					if i == 0 {
						s.Jump(2 * time.Hour)
					}
				}
				s.Crowd(1000, between, buyer{})
				s.Check()
				require.NoError(t, s.Steps.Cancel(t.Context(), 2, models.ByShopper, ""))
				s.Jump(47 * time.Hour)

				for i, row := range rows {
					row.second.N = 100 + i
					second := s.Place(row.second)
					s.Check()
					assert.Equal(t, s.CaseOf(models.OrderID(i+1)), s.CaseOf(second), row)
					assert.EqualValues(t, row.want, s.Int("SELECT coalesce(max(reasons), 0) FROM cases WHERE id = ?", s.CaseOf(second)), row)
				}
				assert.NotContains(t, s.Statuses()[2:], "cancelled")
			})
		})
	}
}

// The checker pairs each order with only the last of its kind, in rounds, through pages. Comparing
// every order with every other must give the same groups.
func TestTheCasesAreThoseOfABruteForceSearch(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		random, twin := rand.New(rand.NewPCG(1, 2)), storetest.Open(t, s.Options)
		for round := range 12 {
			buyers := make([]buyer, 1+random.IntN(300))
			for i := range buyers {
				buyers[i] = buyer{N: round*1000 + i, Shopper: fmt.Sprint(random.IntN(2000)), Phone: fmt.Sprint("phone", random.IntN(2000)),
					Address: fmt.Sprint(random.IntN(2000), " High St"), SKU: []string{"mug", "lamp"}[random.IntN(2)]}
			}
			ids := shoptest.Together(len(buyers), func(i int) models.OrderID {
				draft := buyers[i].Draft()
				if i%3 == 0 {
					draft.Lines = draft.Lines.With("tote", 1)
				}
				return s.Decide(draft).Receipt.ID
			})
			require.NoError(t, s.Steps.Cancel(t.Context(), ids[0], models.ByShopper, ""))
			shoptest.Together(2, func(i int) bool { []store{s, twin}[i].Check(); return true })
		}

		group := map[string]string{}
		var root func(string) string
		root = func(id string) string {
			if group[id] == "" || group[id] == id {
				return id
			}
			return root(group[id])
		}
		for _, pair := range s.Strings(`WITH o AS (SELECT * FROM orders JOIN order_lines ON order_id = id WHERE status = 'placed')
			SELECT DISTINCT a.id || ' ' || b.id FROM o a JOIN o b ON a.id < b.id AND a.sku = b.sku
			AND (a.shopper_id = b.shopper_id OR a.phone_key = b.phone_key OR a.address = b.address)`) {
			a, b, _ := strings.Cut(pair, " ")
			rootA, rootB := root(a), root(b)
			group[rootA], group[rootB] = rootA, rootA
		}
		members := s.Strings("SELECT order_id || ' ' || case_id FROM case_orders")
		require.Len(t, members, len(group))
		caseOfGroup := map[string]string{}
		for _, member := range members {
			order, inCase, _ := strings.Cut(member, " ")
			if caseOfGroup[root(order)] == "" {
				caseOfGroup[root(order)] = inCase
			}
			require.Equal(t, caseOfGroup[root(order)], inCase)
		}
		assert.Equal(t, len(caseOfGroup), s.Int("SELECT count(*) FROM cases WHERE verdict = ''"))
		assert.Equal(t, len(members), s.Int("SELECT count(*) FROM case_orders JOIN cases ON id = case_id WHERE verdict = ''"))
		assert.Positive(t, s.Int("SELECT count(*) FROM cases WHERE verdict = 'merged'"))
		assert.Equal(t, s.Orders(), s.Int("SELECT sum(count) FROM tallies WHERE name = 'orders'"))
	})
}

func TestTenThousandCopiesAreOneCaseAndEachRoundCostsTheSame(t *testing.T) {
	opts := shoptest.Embedded().Database(t)
	var counting atomic.Bool
	var text atomic.Int64 // the SQL, with its values, grows with the rows that it names
	opts.OnSQL = func(statement string) {
		if counting.Load() {
			text.Add(int64(len(statement)))
		}
	}
	s := storetest.Open(t, opts)
	s.SetStock("mug", 20000)
	var costs []int64
	for round := range 10 {
		s.Crowd(round*1024, 1024, buyer{Phone: "one"})
		counting.Store(true)
		s.Check()
		counting.Store(false)
		costs = append(costs, text.Swap(0))
	}
	assert.InEpsilon(t, costs[1], costs[9], 0.2)
	assert.Equal(t, []string{"10240"}, s.Strings("SELECT count(*) FROM case_orders GROUP BY case_id"))
}

func TestACancellationDuringTheSearchHidesNoOlderCopy(t *testing.T) {
	opts := shoptest.Embedded().Database(t)
	other := storetest.Open(t, opts)
	var armed atomic.Bool
	opts.OnSQL = func(statement string) {
		if strings.Contains(statement, "records FROM match_records") && armed.Swap(false) {
			assert.NoError(t, other.Steps.Cancel(t.Context(), 2, models.ByShopper, ""))
		}
	}
	s := storetest.Open(t, opts)
	for n := range 3 {
		s.Place(buyer{N: n, Phone: "one"})
	}
	armed.Store(true)
	s.Check()
	assert.Equal(t, []string{"1", "3"}, s.Strings("SELECT order_id FROM case_orders"))
}

func TestACaseClosesItselfWhenOneOrderIsLeft(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Crowd(0, 3, buyer{Phone: "one"})
		s.Check()
		require.NoError(t, s.Steps.Cancel(t.Context(), 1, models.ByShopper, ""))
		assert.ErrorIs(t, s.Steps.Ship(t.Context(), 3, models.Agent{Actor: "agent"}), desk.ErrHeld)
		require.NoError(t, s.Steps.Cancel(t.Context(), 2, models.ByShopper, ""))
		assert.NoError(t, s.Steps.Ship(t.Context(), 3, models.Agent{Actor: "agent"}))
	})
}
