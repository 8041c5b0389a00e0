package desk_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/input"
	"oneorder/internal/testkit/madeup"
	"oneorder/internal/testkit/shoptest"
	"oneorder/internal/testkit/storetest"
	"oneorder/models"
	"oneorder/models/desk"
)

// placeAll places n orders at once, numbered from first.
func placeAll(s store, first, n int, who func(i int) buyer) {
	for done := 0; done < n; done += 500 {
		shoptest.Together(min(500, n-done), func(i int) models.OrderID {
			b := who(done + i)
			b.N = first + done + i
			return s.Place(b)
		})
	}
}

func TestARespeltAddressOpensACaseAndAnotherPostcodeDoesNot(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		for i, row := range []struct {
			addresses, postcodes [2]string
			suspects             bool
		}{
			{[2]string{"5 Elm St", "5 Elm Street"}, [2]string{}, true},
			{[2]string{"12 N Main St", "12 North Main St"}, [2]string{"60601", ""}, true},
			{[2]string{"Hauptstraße 5", "Hauptstr. 5"}, [2]string{}, true},
			{[2]string{"3 rue de l'Église", "3 rue de l'Eglise"}, [2]string{}, true},
			{[2]string{"浙江省杭州市文三路100号", "杭州市文三路100号"}, [2]string{}, true},
			{[2]string{"建国路88号3号楼", "建国路88号三号楼"}, [2]string{}, true},
			{[2]string{"1 High Street", "1 High Street"}, [2]string{"LS1 1AA", "YO1 7HH"}, false},
		} {
			var last models.OrderID
			for j := range 2 {
				draft := buyer{N: 2*i + j, Name: "John Smith", Address: row.addresses[j]}.Draft()
				draft.Postcode = row.postcodes[j]
				last = s.Decide(draft).Receipt.ID
			}
			s.Check()
			assert.Equal(t, row.suspects, s.CaseOf(last) != 0, row)
		}
	})
}

func TestACrowdHasNoCaseButItsOneDuplicateDoes(t *testing.T) {
	const locker = "Locker 7, 1 Station Road, Leeds"
	given := strings.Fields("Jon John Dana Diana Marta Martha Sara Sarah Erica Erika")
	chinese := strings.Split("伟东芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚华文玉兰红建国志海燕宇欣雨浩婷晨林波宁龙凯慧琳佳俊鹏飞辉峰云莉丹", "")
	// coined returns another word for each n, and many that differ by one letter.
	coined := func(n int) string {
		return "Har" + []string{"b", "d", "f", "g", "k", "l"}[n%6] + []string{"a", "e", "i", "o", "u"}[n/6%5] + []string{"m", "n", "p", "s", "t"}[n/30%5]
	}
	for name, who := range map[string]func(i int) buyer{
		"numbered names": func(i int) buyer { return buyer{Name: fmt.Sprint("Customer ", i), Address: locker} },
		"look-alike names": func(i int) buyer {
			return buyer{Name: given[i%10] + " " + coined(i/10) + []string{"", "son"}[i/1500], Address: locker}
		},
		"one surname": func(i int) buyer {
			return buyer{Name: coined(i) + strings.Repeat("ez", i/150) + " Smith", Address: locker}
		},
		"Chinese names": func(i int) buyer {
			return buyer{Name: "张" + chinese[i%54] + append([]string{""}, chinese...)[i/54%55] + strings.Repeat("子", i/2970), Address: "文三路1号菜鸟驿站"}
		},
		"one phone": func(i int) buyer {
			return buyer{Name: given[i%2] + " " + coined(i/2) + strings.Repeat("ez", i/300), Phone: "+441234567890;"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			storetest.Each(t, func(t *testing.T, s store) {
				for first := 0; first < 3000; first += 1000 {
					placeAll(s, first, 1000, func(i int) buyer { return who(first + i) })
					s.Check()
				}
				require.Empty(t, s.Strings("SELECT name FROM orders JOIN case_orders ON order_id = id"))

				again := who(17)
				again.N, again.Name, again.Address = 5000, strings.ToUpper(again.Name), strings.Replace(again.Address, "Road", "Rd", 1)
				s.Place(again)
				s.Check()
				assert.Equal(t, []string{who(17).Name, again.Name}, s.Strings("SELECT name FROM orders JOIN case_orders ON order_id = id ORDER BY id"))
			})
		})
	}
}

func TestTheKeptOrderIsFoundBehindItsCancelledCopies(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Crowd(0, 1100, buyer{Address: "1 High St"})
		s.Exec("UPDATE orders SET status = 'cancelled' WHERE id > 1")
		s.Check()
		again := s.Place(buyer{N: 2000, Address: "1 High Street"})
		s.Check()
		require.NotZero(t, s.CaseOf(again))
		assert.Equal(t, s.CaseOf(1), s.CaseOf(again))
	})
}

func TestARepeatIsComparedWithTheOrderThatItNames(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Place(buyer{N: 1, Shopper: "a", Name: "Ann Holt", Address: "1 Elm St"})
		s.Place(buyer{N: 2, Shopper: "a", Name: "Bob Reid"})
		s.Place(buyer{N: 3, Shopper: "a", Name: "Holt", Address: "Rose Cottage"})
		s.Exec("UPDATE orders SET repeat_of = 1 WHERE id = 3")
		s.Check()
		// The names of the first and the third are similar, and no key but the customer leads from one to the other.
		assert.EqualValues(t, desk.SameCustomer|desk.SimilarName, s.Int("SELECT reasons FROM cases"))
	})
}

func TestAnEmptiedIndexIsFilledAgainWithoutNewCases(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		s.Crowd(0, 2, buyer{Name: "Ana García", Address: "1 Elm St"})
		s.Crowd(10, 600, buyer{})
		s.Exec("UPDATE settings SET order_id_floor = 100000000") // as after a restore
		s.Crowd(1000, 600, buyer{})
		s.Check()
		pages := s.Strings("SELECT page FROM match_records ORDER BY page")
		for _, table := range []string{"match_records", "match_names", "match_phones", "case_orders"} {
			s.Exec("DELETE FROM " + table)
		}
		found := func() int {
			page, err := s.Desk.Search(t.Context(), "garcia", 0)
			require.NoError(t, err)
			return len(page.Orders)
		}
		assert.Equal(t, 2, found(), "before the index is back")

		twin := storetest.Open(t, s.Options)
		shoptest.Together(2, func(i int) bool { []store{s, twin}[i].Check(); return true })
		assert.Equal(t, pages, s.Strings("SELECT page FROM match_records ORDER BY page"))
		assert.Equal(t, 2, found())
		assert.Zero(t, s.Int("SELECT count(*) FROM case_orders"))

		again := s.Place(buyer{N: 2000, Name: "Ana Garcia", Address: "1 Elm Street"})
		s.Check()
		assert.NotZero(t, s.CaseOf(again))
	})
}

func TestTheBenchmarksPeopleAreStrangers(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		require.NoError(t, madeup.Fill(t.Context(), s.Store, 1, 40_000, madeup.Strangers))
		s.Check()
		assert.Equal(t, 40_000, s.Int("SELECT checked_up_to FROM settings"))
		assert.Zero(t, s.Int("SELECT count(*) FROM cases"))
	})
	for n := range 1000 {
		d, want := madeup.Person(n)
		key, _ := input.Phone(d.Phone, d.Country)
		require.Equal(t, want, key, d.Phone)
	}
}
