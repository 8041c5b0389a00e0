//go:build unix

// Package e2e tests the real binary as its operators run it.
package e2e

import (
	"bytes"
	"log"
	"net/http"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	_ "oneorder/internal/cli" // so that a change to the commands outdates go test's cached results
	"oneorder/internal/shopper"
	"oneorder/internal/testkit/servers"
)

var (
	group  *servers.Group
	binary string
)

func TestMain(m *testing.M) {
	var err error
	if group, err = servers.NewGroup(); err != nil {
		log.Fatal(err)
	}
	defer group.Close()
	if binary, err = group.Build("oneorder"); err != nil {
		log.Panic(err)
	}
	m.Run()
}

func serve(t *testing.T, data string, flags ...string) *servers.Process {
	shop, err := group.Shop(binary, append(flags, "--data", data)...)
	require.NoError(t, err)
	t.Cleanup(func() { shop.Stop(syscall.SIGKILL) })
	return shop
}

type result struct {
	code           int
	stdout, stderr string
}

// run waits for a command that must end by itself.
func run(t *testing.T, env []string, args ...string) result {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = t.TempDir(), append(os.Environ(), env...), &stdout, &stderr
	require.NoError(t, cmd.Start())
	_ = cmd.Wait() // the code tells
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func newApp(t *testing.T, site string) *shopper.App {
	app, err := shopper.NewApp(t.Context(), site, &http.Client{Transport: &http.Transport{DisableKeepAlives: true}})
	require.NoError(t, err)
	return app
}

// place orders a mug to an address named after the key.
func place(t *testing.T, app *shopper.App, key string) shopper.Reply {
	order := shopper.Order{Lines: []shopper.Line{{SKU: "mug", Quantity: 1}}, Details: shopper.Sample()}
	order.Address = "Door " + key
	reply, err := app.Place(t.Context(), key, order)
	require.NoError(t, err)
	return reply
}
