//go:build integration

package browser

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"oneorder/views"
)

func TestEnterOnAKeepBoxSendsNothing(t *testing.T) {
	shop, b := start(t, localDemo)
	atDesk(views.CasePath(1), "mug", "mug")(scene{tab: b, shop: shop})
	b.age(time.Second)
	b.run("document.querySelectorAll('[name=keep]').forEach(box => { box.checked = true; box.focus() })")
	b.typeKeys(enterKey) // with every box ticked, a submission would keep both orders
	b.run("document.querySelector('[name=keep]').checked = false")
	b.press(".actions button")
	b.see("[name=confirm]")
	assert.Zero(t, shop.Int("SELECT count(*) FROM order_events"))
}
