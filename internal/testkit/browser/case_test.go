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
	b.run("window.sent = []; addEventListener('submit', event => { sent.push(event.submitter?.name); event.preventDefault() }, true)")
	b.run("document.querySelector('[name=keep]').focus()")
	b.typeKeys(enterKey)
	b.click("[name=distinct]")
	b.until("sent.includes('distinct')")
	assert.Equal(t, []string{"distinct"}, eval[[]string](b, "sent"))
}
