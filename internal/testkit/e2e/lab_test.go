//go:build unix

package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/shoptest"
)

func TestWhomTheLabAnswersUnderEachFlag(t *testing.T) {
	for flags, want := range map[string]struct{ direct, proxied int }{
		"":                                  {http.StatusOK, http.StatusNotFound},
		"--lab":                             {http.StatusOK, http.StatusOK},
		"--no-lab":                          {http.StatusNotFound, http.StatusNotFound},
		"--trusted-proxies=127.0.0.1":       {http.StatusNotFound, http.StatusNotFound},
		"--trusted-proxies=127.0.0.1 --lab": {http.StatusOK, http.StatusOK},
	} {
		b := shoptest.NewBrowser(t, serve(t, t.TempDir(), strings.Fields(flags)...).URL())
		assert.Equal(t, want.direct, b.Get("/lab").Status, flags)
		assert.Equal(t, want.proxied, b.Tab("X-Forwarded-For", "192.0.2.1").Get("/lab").Status, flags)
	}
}

func TestTheNextLabDeletesTheFoldersOfAKilledOneAndNoOthers(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	folders := func() []string {
		found, err := filepath.Glob(filepath.Join(temp, "oneorder-lab-*"))
		require.NoError(t, err)
		return found
	}
	living, killed := serve(t, t.TempDir()), serve(t, t.TempDir())
	shoptest.NewBrowser(t, living.URL()).Post("/lab/hand", "scheme", "none")
	inUse := folders()
	shoptest.NewBrowser(t, killed.URL()).Post("/lab/hand", "scheme", "none")
	killed.Stop(syscall.SIGKILL)
	require.Len(t, folders(), 2)

	require.NoError(t, killed.Start())
	assert.Equal(t, inUse, folders())
	assert.Zero(t, living.Stop(syscall.SIGTERM))
	assert.Empty(t, folders())
}
