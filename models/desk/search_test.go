package desk_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/storetest"
	"oneorder/models"
)

func TestSearchFindsOrdersInTheDirectoryAndAmongTheNewest(t *testing.T) {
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
		for _, typed := range []string{"JOSÉ", "o'brien", "brie", "张 三", "138 0013 8000", "+86 13800138000-7804", "8000", "７８０４"} {
			assert.Equal(t, newestFirst, search(typed), typed)
		}
		assert.Equal(t, []models.OrderID{38}, search(" #"+strings.ToLower(models.OrderID(38).Number())))
		for _, typed := range []string{"%", "_", "' OR 1=1", "nobody", "13800138000-7805", "\x00", "\xff", "...", models.OrderID(1e6).Number()} {
			assert.Empty(t, search(typed), typed)
		}
	})
}
