package desk_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/input"
	"oneorder/internal/testkit/storetest"
	"oneorder/models"
)

func TestSearchFindsOrdersInTheIndexAndAmongTheNewest(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s store) {
		wanted := buyer{Name: "José O’Brien 张三", Phone: "+8613800138000;7804;"}
		var newestFirst []models.OrderID
		for i := range 45 {
			wanted.N = -1 - i
			newestFirst = append([]models.OrderID{s.Place(wanted)}, newestFirst...)
			s.Crowd(i*100, map[bool]int{true: 35, false: 1}[i%10 != 9], buyer{})
			if i == 40 {
				s.Check()
			}
		}
		search := func(typed string) (ids []models.OrderID) {
			for page := (models.OrderPage{}); ; {
				var err error
				page, err = s.Desk.Search(t.Context(), typed, page.Next)
				require.NoError(t, err)
				for _, order := range page.Orders {
					ids = append(ids, order.ID)
				}
				if page.Next == 0 {
					return ids
				}
			}
		}
		for _, typed := range []string{"JOSÉ", "o'brien", "brie", "obrien jose", "张 三", "138 0013 8000", "+86 13800138000-7804", "8000", "７８０４"} {
			assert.Equal(t, newestFirst, search(typed), typed)
		}
		assert.Equal(t, []models.OrderID{38}, search(" #"+strings.ToLower(models.OrderID(38).Number())))
		for _, typed := range []string{"%", "_", "' OR 1=1", "nobody", "jose somebody", "13800138000-7805", "\x00", "\xff", "...", models.OrderID(1e6).Number()} {
			assert.Empty(t, search(typed), typed)
		}
	})
}

func TestSearchForgivesTheSpelling(t *testing.T) {
	rows := []struct {
		name, phone, country string
		searches             []string
	}{
		{"Ana García", "0341 15 123-4567", "AR", []string{"garcia", "0341 15 123-4567", "+54 9 341 123 4567", "341 1234567", "4567"}},
		{"Pat O'Brien", "+54 9 11 2345 1111", "AR", []string{"obrien", "o brien", "011 15 2345-1111"}},
		{"Lee Smith-Jones", "09 12345", "FI", []string{"smith jones", "smithjones", "09 12345", "+358 9 12345"}},
		{"John A. Carter", "(415) 555-0132", "US", []string{"john carter", "415.555.0132", "+1 415 555 0132"}},
		{"Mary Jane Holt", "07700 900123", "GB", []string{"Holt Mary", "Holt, Mary J.", "+44 (0)7700 900123"}},
	}
	storetest.Each(t, func(t *testing.T, s store) {
		for i, row := range rows {
			key, ok := input.Phone(row.phone, row.country)
			require.True(t, ok, row.phone)
			draft := buyer{N: i, Name: row.name, Phone: key}.Draft()
			draft.Phone = row.phone
			s.Decide(draft)
		}
		for _, others := range []int{0, 600} {
			s.Crowd(100, others, buyer{})
			s.Check()
			for i, row := range rows {
				for _, typed := range row.searches {
					page, err := s.Desk.Search(t.Context(), typed, 0)
					require.NoError(t, err)
					if assert.Len(t, page.Orders, 1, typed) {
						assert.EqualValues(t, i+1, page.Orders[0].ID, typed)
					}
				}
			}
		}
	})
}
