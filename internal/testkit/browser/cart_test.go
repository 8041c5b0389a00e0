//go:build integration

package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADoubleClickOnASlowAddAddsOne(t *testing.T) {
	withAndWithoutScript(t, func(s scene) {
		s.open("/products/mug")
		s.tapTwiceBeforeAReply(s.shop, addButton)
		assert.Equal(s.t, "mug:1", rows(s.shop, cartLines))
	})
}

func TestBackAndASecondAddAddsAnother(t *testing.T) {
	t.Run("guest", func(t *testing.T) { withAndWithoutScript(t, backAndAddAgain) })
	// Chromium may keep a page in memory, old press and all, for as long as no cookie changes.
	t.Run("signed in", func(t *testing.T) {
		withAndWithoutScript(t, func(s scene) {
			s.signUp()
			backAndAddAgain(s)
		})
	})
}

func backAndAddAgain(s scene) {
	for path, button := range map[string]string{"/": "form:has([value=mug]) button", "/products/mug": addButton} {
		s.shop.Exec("DELETE FROM carts")
		s.open(path)
		s.press(button)
		s.back()
		s.press(button)
		assert.Equal(s.t, "mug:2", rows(s.shop, cartLines), path)
	}
}

func TestAQuantityTypedWithoutUpdateIsOrdered(t *testing.T) {
	withAndWithoutScript(t, func(s scene) {
		s.add("lamp", "mug", "tote")
		s.set("#quantity-0", "2")
		s.press("[name=remove][value=tote]")
		s.set("#quantity-1", "3")
		s.press(checkOut)
		s.fillDetails()
		s.press(placeButton)
		assert.Equal(s.t, "lamp:2 mug:3", rows(s.shop, "SELECT sku || ':' || quantity FROM order_lines ORDER BY sku"))
	})
}
