//go:build integration

package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"oneorder/internal/testkit/servers"
)

// With no name lookups, Firefox can reach the test's shop at 127.0.0.1 and none of its maker's services.
const firefoxPreferences = `
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// object is a JSON object in a command.
type object = map[string]any

// firefox is a headless Firefox, driven through WebDriver BiDi: JSON commands over a WebSocket.
// See https://w3c.github.io/webdriver-bidi/. It takes one command at a time.
type firefox struct {
	socket *websocket.Conn
	lastID int
}

// startFirefox runs one with a fresh profile until the test ends.
func startFirefox(t *testing.T) *firefox {
	profile := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600))
	program := "firefox-esr"
	if _, err := exec.LookPath(program); err != nil {
		program = "firefox"
	}
	process := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	process.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1")
	require.NoError(t, process.Start())
	f := new(firefox)
	t.Cleanup(func() {
		if f.socket == nil || f.send("browser.close", object{}, nil) != nil {
			_ = process.Process.Kill()
		}
		_ = process.Wait()
	})
	require.NoError(t, servers.Await(func() error { return f.connect(t.Context(), profile) }))
	require.NoError(t, f.send("session.new", object{"capabilities": object{}}, nil))
	return f
}

// connect dials the port that Firefox chose, which it writes into its profile.
func (f *firefox) connect(ctx context.Context, profile string) error {
	text, err := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
	var server struct {
		Port int `json:"ws_port"`
	}
	if err := cmp.Or(err, json.Unmarshal(text, &server)); err != nil {
		return err
	}
	f.socket, _, err = websocket.Dial(ctx, fmt.Sprintf("ws://127.0.0.1:%d/session", server.Port), nil) //nolint:bodyclose // Dial closes it.
	return err
}

// send runs a command, and decodes its result unless that is nil.
func (f *firefox) send(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	f.lastID++
	if err := wsjson.Write(ctx, f.socket, object{"id": f.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	// The next message is the reply, because nothing subscribes to events.
	reply := struct {
		Error, Message string
		Result         any
	}{Result: result}
	if err := wsjson.Read(ctx, f.socket, &reply); err != nil {
		return err
	}
	if reply.Error != "" {
		return fmt.Errorf("%s: %s: %s", method, reply.Error, reply.Message)
	}
	return nil
}

// newTab opens a tab with cookies of its own.
func (f *firefox) newTab(t *testing.T, site string) tab {
	var made struct{ UserContext, Context string }
	require.NoError(t, f.send("browser.createUserContext", object{}, &made))
	t.Cleanup(func() {
		require.NoError(t, f.send("browser.removeUserContext", object{"userContext": made.UserContext}, nil))
	})
	require.NoError(t, f.send("browsingContext.create", object{"type": "tab", "userContext": made.UserContext}, &made))
	require.NoError(t, f.send("browsingContext.setViewport", object{"context": made.Context, "viewport": object{"width": 1366, "height": 657}}, nil))
	return tab{t, site, firefoxPage{f, made.Context}}
}

// firefoxPage drives one tab.
type firefoxPage struct {
	*firefox
	id string
}

func (p firefoxPage) navigate(url string) error {
	return p.send("browsingContext.navigate", object{"context": p.id, "url": url, "wait": "complete"}, nil)
}

func (p firefoxPage) evaluate(script string) (json.RawMessage, error) {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	// BiDi has a format of its own for values, so the page turns the value into JSON text.
	err := p.send("script.evaluate", object{
		"expression": "Promise.resolve(" + script + ").then(JSON.stringify)", "target": object{"context": p.id}, "awaitPromise": true,
	}, &outcome)
	if outcome.ExceptionDetails != nil {
		return nil, errors.New(outcome.ExceptionDetails.Text)
	}
	return json.RawMessage(outcome.Result.Value), err
}

func (p firefoxPage) tap(at point) error {
	return p.perform("pointer", []object{
		{"type": "pointerMove", "x": int(at.X), "y": int(at.Y)}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
	})
}

func (p firefoxPage) typeKeys(keys string) error {
	var actions []object
	for _, key := range strings.NewReplacer(enterKey, "\uE007", tabKey, "\uE004", shiftKey, "\uE008").Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return p.perform("key", actions)
}

func (p firefoxPage) perform(device string, actions []object) error {
	return p.send("input.performActions", object{"context": p.id, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (p firefoxPage) stopAnimations() error {
	return p.send("script.addPreloadScript", object{"contexts": []string{p.id}, "functionDeclaration": `() => {
		const sheet = new CSSStyleSheet();
		sheet.replaceSync("* { animation-play-state: paused !important }");
		document.adoptedStyleSheets.push(sheet);
	}`}, nil)
}
