package desk_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/storetest"
	"oneorder/models"
	"oneorder/models/desk"
)

// page returns a page of the open case that an order is in.
func page(t *testing.T, s store, of models.OrderID, number int) desk.CaseFile {
	file, err := s.Desk.CaseFile(t.Context(), models.CaseID(s.CaseOf(of)), number)
	require.NoError(t, err)
	return file
}

func keeping(file desk.CaseFile, ids ...models.OrderID) desk.Resolution {
	return desk.Resolution{Shown: file.Sightings(), Keep: ids, By: "agent"}
}

func held(t *testing.T, s store) (ids []models.OrderID) {
	for id := models.OrderID(1); id <= models.OrderID(s.Orders()); id++ {
		holds, err := s.Desk.Holds(t.Context(), id)
		require.NoError(t, err)
		if holds[id].Held {
			ids = append(ids, id)
		}
	}
	return ids
}

func TestADecisionCancelsNoOrderThatWasNotShown(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.SetStock("mug", 4000)
		s.Crowd(0, 3008, buyer{Phone: "one"})
		s.Check()
		first := page(t, s, 1, 0)
		require.NoError(t, s.Steps.Resolve(t.Context(), keeping(first, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)))
		assert.NotContains(t, s.Statuses(), "cancelled")

		next := page(t, s, 13, 0)
		assert.Equal(t, 2996, next.Total)
		require.NoError(t, s.Steps.Resolve(t.Context(), keeping(next)))
		assert.Equal(t, []string{"13 24 12"}, s.Strings("SELECT min(id) || ' ' || max(id) || ' ' || count(*) FROM orders WHERE status = 'cancelled'"))
		assert.ErrorIs(t, s.Steps.Ship(t.Context(), 25, models.Agent{Actor: "agent"}), desk.ErrHeld)
		assert.NoError(t, s.Steps.Ship(t.Context(), 12, models.Agent{Actor: "agent"}))
	})
}

func TestAnOrderOfALaterPageCanBeTheOnlyOneKept(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Crowd(0, 15, buyer{Phone: "one"})
		s.Check()
		require.NoError(t, s.Steps.Resolve(t.Context(), keeping(page(t, s, 1, 1), 14)))
		require.NoError(t, s.Steps.Resolve(t.Context(), keeping(page(t, s, 1, 0))))
		assert.Equal(t, []string{"14"}, s.Strings("SELECT id FROM orders WHERE status = 'placed'"))
		assert.Equal(t, []string{"14"}, s.Strings("SELECT DISTINCT duplicate_of FROM orders WHERE status = 'cancelled'"))
		assert.Equal(t, []string{"duplicates"}, s.Strings("SELECT verdict FROM cases"))
	})
}

func TestLaterArrivalsNeitherBlockADecisionNorHoldAKeptOrder(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		arrive := func() {
			s.Place(buyer{N: s.Orders(), Phone: "one"})
			s.Check()
		}
		arrive()
		arrive()
		seen := page(t, s, 1, 0)
		arrive()
		require.NoError(t, s.Steps.Resolve(t.Context(), keeping(seen, 1)))
		arrive()
		assert.Equal(t, []string{"placed", "cancelled", "placed", "placed"}, s.Statuses())
		assert.Equal(t, []models.OrderID{3, 4}, held(t, s))
	})
}

func TestCancellingTheMiddleOfAChainFreesEndsThatShareNothing(t *testing.T) {
	for name, c := range map[string]struct {
		last buyer
		held []models.OrderID
	}{
		"strangers": {buyer{N: 3, Address: "7 Shared Lane"}, nil},
		"copies":    {buyer{N: 3, Phone: "one"}, []models.OrderID{1, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			storetest.Each(t, func(t *testing.T, s store) {
				for _, b := range []buyer{{N: 1, Phone: "one"}, {N: 2, Phone: "one", Address: "7 Shared Lane"}, c.last} {
					s.Place(b)
				}
				s.Check()
				require.Len(t, held(t, s), 3)
				require.NoError(t, s.Steps.Cancel(t.Context(), 2, models.ByShopper, ""))
				assert.Equal(t, c.held, held(t, s))
			})
		})
	}
}

func TestACancellationPullsNoClearedOrderBackIn(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Crowd(0, 2, buyer{Phone: "one"})
		s.Check()
		require.NoError(t, s.Steps.Resolve(t.Context(), keeping(page(t, s, 1, 0), 1, 2)))
		s.Place(buyer{N: 3, Phone: "one"})
		s.Check()
		require.NoError(t, s.Steps.Cancel(t.Context(), 2, models.ByShopper, ""))
		assert.Equal(t, []models.OrderID{3}, held(t, s))
	})
}

func TestACopyIsRecordedAgainstItsOwnCustomersOrder(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		for n, b := range []buyer{{Phone: "one"}, {Shopper: "me", Phone: "one"}, {Shopper: "me", Phone: "one"}} {
			b.N = n
			s.Place(b)
		}
		s.Check()
		require.NoError(t, s.Steps.Resolve(t.Context(), keeping(page(t, s, 1, 0), 1, 2)))
		assert.Equal(t, 2, s.Int("SELECT duplicate_of FROM orders WHERE id = 3"))
	})
}

func TestAnOrderIsNeverDroppedAsTheCopyOfAStranger(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		for _, b := range []buyer{{N: 1, Phone: "a"}, {N: 2, Phone: "a"}, {N: 3, Phone: "a", Shopper: "x"}, {N: 4, Phone: "b", Shopper: "x"}, {N: 5, Phone: "b"}} {
			s.Place(b)
		}
		s.Check()
		require.NoError(t, s.Steps.Cancel(t.Context(), 3, models.ByShopper, "")) // the only tie between the two pairs
		assert.ErrorIs(t, s.Steps.Resolve(t.Context(), keeping(page(t, s, 1, 0), 1)), desk.ErrUnrelated)
		require.NoError(t, s.Steps.Resolve(t.Context(), keeping(page(t, s, 1, 0), 1, 5)))
		assert.Equal(t, []string{"0", "1", "0", "5", "0"}, s.Strings("SELECT duplicate_of FROM orders ORDER BY id"))
	})
}

func TestBeingInOneCaseDoesNotMakeAnOrderACopy(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		for _, b := range []buyer{{N: 1, Phone: "a"}, {N: 2, Phone: "a", Address: "7 Shared Lane"}, {N: 3, Address: "7 Shared Lane"}} {
			s.Place(b)
		}
		s.Check()
		assert.ErrorIs(t, s.Steps.Resolve(t.Context(), keeping(page(t, s, 1, 0), 1)), desk.ErrUnrelated)
		_, err := s.Desk.Link(t.Context(), 1, 3, "agent")
		require.NoError(t, err)
		assert.NoError(t, s.Steps.Resolve(t.Context(), keeping(page(t, s, 1, 0), 1)))
	})
}

func TestNoOrderIsTickedInACaseOfSeveralPages(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Crowd(0, 13, buyer{Phone: "one", Address: "7 Shared Lane"})
		s.Check()
		assert.Empty(t, page(t, s, 1, 1).Suggested())
	})
}

func TestAnotherPersonsOrderInBetweenHidesNoSuspect(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		for n, b := range []buyer{{Name: "John Carter"}, {Name: "Mary Holt", Address: "77 Station Road"}, {Name: "Jon Carter", Address: "77 Station Road"}} {
			b.N, b.Phone = n, "one"
			s.Place(b)
		}
		s.Check()
		require.NoError(t, s.Steps.Cancel(t.Context(), 2, models.ByShopper, ""))
		assert.Equal(t, []models.OrderID{1, 3}, held(t, s))
		assert.Equal(t, desk.SamePhone|desk.SimilarName, page(t, s, 1, 0).Reasons, "and no longer the address")
	})
}

func TestACopyStaysHeldWhileAnyKeptOriginalStands(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Crowd(0, 3, buyer{Phone: "one"})
		s.Check()
		require.NoError(t, s.Steps.Resolve(t.Context(), keeping(page(t, s, 1, 0), 1, 2, 3)))
		require.NoError(t, s.Steps.Cancel(t.Context(), 2, models.ByShopper, ""))
		s.Place(buyer{N: 4, Phone: "one"})
		s.Check()
		require.NoError(t, s.Steps.Cancel(t.Context(), 3, models.ByShopper, ""))
		assert.Equal(t, []models.OrderID{4}, held(t, s))
	})
}

func TestAnInheritedCaseGetsItsTruePairs(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		for n, b := range []buyer{{Name: "Ann Lee", Phone: "one"}, {Name: "Ann Lee", Phone: "one"}, {Name: "Bob Marsh"}, {Name: "Ann Lee", Phone: "one"}} {
			b.N, b.Address = n, "20 Market Street"
			s.Place(b)
		}
		s.Check()
		// This is how the migration leaves a case that the address alone had opened.
		s.Exec("DELETE FROM matches")
		s.Exec("INSERT INTO case_orders VALUES (1, 3, FALSE)")
		s.Exec("INSERT INTO matches SELECT id, id - 1, 1, ?, FALSE, TRUE, TRUE FROM orders WHERE id > 1", desk.Inherited)
		restart := func() (matches []string) {
			storetest.Open(t, s.Options).Check()
			return s.Strings(`SELECT earlier || ' ' || later || ' ' || case_id || ' ' || reasons || ' ' || earlier_waits || ' ' || later_waits
				FROM matches ORDER BY later, earlier`)
		}
		assert.Equal(t, restart(), restart(), "a second start changes no match")
		assert.Equal(t, []string{"1 2", "2 4"}, s.Strings("SELECT earlier || ' ' || later FROM matches WHERE reasons <> ? ORDER BY later", desk.Inherited))
		assert.Len(t, held(t, s), 4)
		assert.ErrorIs(t, s.Steps.Resolve(t.Context(), keeping(page(t, s, 1, 0), 1)), desk.ErrUnrelated)

		partly := keeping(page(t, s, 1, 0), 1, 2)
		partly.Shown = partly.Shown[:2]
		require.NoError(t, s.Steps.Resolve(t.Context(), partly))
		restart()
		assert.Equal(t, []models.OrderID{3, 4}, held(t, s), "a start makes no kept order wait again")
		assert.NoError(t, s.Steps.Resolve(t.Context(), keeping(page(t, s, 3, 0), 3)))
	})
}

func TestARepeatIsNotConfirmedForAnOrderThatTheShopperWasNotAskedAbout(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Place(buyer{N: 1, Shopper: "me"})
		second, third := buyer{N: 2, Shopper: "me"}.Draft(), buyer{N: 3, Shopper: "me"}.Draft()
		second.Fingerprint, third.Fingerprint, third.RepeatOf = 7, 7, 2
		s.Decide(second)
		s.Decide(third)
		s.Check()
		require.Equal(t, 2, s.Int("SELECT repeat_of FROM orders WHERE id = 3"))
		require.NoError(t, s.Steps.Cancel(t.Context(), 2, models.ByShopper, ""))
		assert.Equal(t, []models.OrderID{1, 3}, held(t, s))
	})
}
