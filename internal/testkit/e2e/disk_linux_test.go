package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"oneorder/internal/testkit/shoptest"
	"oneorder/models"
)

// A limit on file size makes writes fail as a full disk does, and needs no privileges.
func TestAFullDiskGives503AndTheShopRecoversByItself(t *testing.T) {
	data := t.TempDir()
	shop := serve(t, data)
	app, b := newApp(t, shop.URL()), shoptest.NewBrowser(t, shop.URL())
	before, form := place(t, app, "before"), b.Fill("lamp")
	limit := func(bytes uint64) {
		require.NoError(t, unix.Prlimit(shop.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}

	limit(4096)
	assert.Equal(t, http.StatusServiceUnavailable, b.Get("/readyz").Status)
	refused := place(t, app, "during")
	assert.Equal(t, http.StatusServiceUnavailable, refused.Status)
	assert.Contains(t, refused.Detail, "safe to try again")
	page := b.Submit(form)
	assert.Equal(t, "unknown", page.Outcome())
	assert.Equal(t, before.Body, place(t, app, "before").Body)

	limit(unix.RLIM_INFINITY)
	assert.Equal(t, http.StatusOK, b.Get("/readyz").Status)
	assert.Equal(t, http.StatusCreated, place(t, app, "during").Status)
	b.Place(page.Form("#checkout"))
	assert.Equal(t, 3, shoptest.Connect(t, models.Options{Dir: data}).Orders())
}
